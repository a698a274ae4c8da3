package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
)

type byValue struct{ x int }

func (byValue) Step(*engine.Tick) {}

type wrapsByValue struct{ byValue }

type byValueWithPointer struct{ x *int }

func (byValueWithPointer) Step(*engine.Tick) {}

type wrapsPointer struct {
	*runner
	lives int
}

type twoSteps struct {
	runner
	hookless
}

func (*twoSteps) Draw(*render.Frame) {}

type twoStepsAndItsOwn struct{ twoSteps }

func (*twoStepsAndItsOwn) Step(*engine.Tick) {}

type noFields struct{}

func (*noFields) Step(*engine.Tick) {}

// ownState is a released game's system, with a method that only shares the hook's name.
type ownState struct{ hookless }

func (*ownState) State() string { return "idle" }

type keepsByValue struct{ x int }

func (k keepsByValue) State(s *engine.State) { s.Keep("x", &k.x) }

type stateByValue struct{ hookless }

func (*stateByValue) State(engine.State) {}

type stateWithResult struct{ hookless }

func (*stateWithResult) State(*engine.State) error { return nil }

type keepsTwo struct{ x, y int }

func (k *keepsTwo) State(s *engine.State) {
	s.Keep("x", &k.x)
	s.KeepThroughRestore("x", &k.y)
}

func (keepsTwo) Draw(*render.Frame) {}

type loadsNothing struct{}

func (loadsNothing) Start(t *engine.Tick) error {
	t.Load("slot", nil)
	return nil
}

func TestMistakesWithStateAreRefusedAtTheStart(t *testing.T) {
	for _, c := range []struct {
		system engine.System
		want   string
	}{
		{&stateByValue{}, "must be State(*engine.State)"},
		{&stateWithResult{}, "must be State(*engine.State)"},
		{keepsTwo{}, "pass a pointer to it, whose hook is State"},
		{&keepsTwo{}, `two variables under the name "x"`},
		{loadsNothing{}, "needs a function"},
	} {
		window, err := headless.New(headless.Config{})
		if err == nil {
			_, err = engine.New(window, nil, engine.Config{}, c.system)
		}
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%T gives %v, want %q", c.system, err, c.want)
		}
	}
}

func TestSilentMistakesGetOneWarning(t *testing.T) {
	twice := &hookless{}
	for _, c := range []struct {
		systems []engine.System
		want    string
	}{
		{[]engine.System{&byValue{x: 1}, byValue{}}, `"byValue": Step has a value receiver`},
		{[]engine.System{&keepsByValue{}}, `"keepsByValue": State has a value receiver`},
		{[]engine.System{&wrapsByValue{}}, `"wrapsByValue": Step has a value receiver`},
		{[]engine.System{&twoSteps{runner{}, hookless{}}}, `"twoSteps": its embedded runner and hookless are both a Stepper`},
		{[]engine.System{twice, twice, twice}, `"hookless": it was given twice`},
		{[]engine.System{twice, &hooks{step: func(t *engine.Tick) { t.Add(twice) }}}, `"hookless": it was given twice`},
		{[]engine.System{&hooks{name: "title", step: func(t *engine.Tick) { t.Push() }}}, `"title": it started a scene with no systems`},
		{[]engine.System{twice, &hooks{step: func(t *engine.Tick) { t.Replace(twice) }}}, ""},
		{[]engine.System{byValueWithPointer{x: new(int)}, &wrapsPointer{runner: &runner{}, lives: 3}, &twoStepsAndItsOwn{}, &noFields{}, &noFields{}, &ownState{}}, ""},
	} {
		r := newRig(t, headless.Config{}, engine.Config{}, c.systems...)
		r.frames(5)
		if len(r.warnings) != min(len(c.want), 1) || !strings.Contains(fmt.Sprint(r.warnings), c.want) {
			t.Errorf("the warnings are %v, want %q", r.warnings, c.want)
		}
	}
}
