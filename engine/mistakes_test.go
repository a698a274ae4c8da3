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

func TestSilentMistakesGetOneWarning(t *testing.T) {
	twice := &hookless{}
	for _, c := range []struct {
		systems []engine.System
		want    string
	}{
		{[]engine.System{&byValue{x: 1}, byValue{}}, `"byValue": Step has a value receiver`},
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
