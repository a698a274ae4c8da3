package savetest

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
)

// A box is a system whose whole state is one value. Its name is the same for every type of
// value, so a test can save one version of a game and load another.
type box[T any] struct {
	v     T
	types []any                         `state:"-"`
	start func(*T, *engine.Tick)        `state:"-"`
	mend  func(v *T, version int) error `state:"-"`
}

func boxOf[T any](v T, types ...any) *box[T] { return &box[T]{v: v, types: types} }

func (b *box[T]) Start(t *engine.Tick) error {
	if b.start != nil {
		b.start(&b.v, t)
	}
	return nil
}

func (b *box[T]) State(s *engine.State) {
	s.Keep("v", &b.v)
	s.Types(b.types...)
	if b.mend != nil {
		s.AfterLoad(func(_ *engine.Tick, version int) error { return b.mend(&b.v, version) })
	}
}

// A hand is a global system that does in a step whatever a test asks.
type hand struct {
	next func(*engine.Tick) `state:"-"`
}

func (*hand) State(*engine.State) {}

func (h *hand) Step(t *engine.Tick) {
	if do := h.next; do != nil {
		h.next = nil
		do(t)
	}
}

// A process is one run of a game, by a player whose saves are in a folder.
type process struct {
	*enginetest.Game
	t        testing.TB
	hand     *hand
	warnings []error
}

func launch(t testing.TB, c engine.Config, systems ...engine.System) *process {
	t.Helper()
	p := &process{t: t, hand: &hand{}}
	c.Name, c.Global = "game", append(c.Global, p.hand)
	c.Warn = func(err error) { p.warnings = append(p.warnings, err) }
	if len(systems) == 0 {
		systems = []engine.System{&sign{}}
	}
	p.Game = enginetest.New(t, c, systems...)
	return p
}

func (p *process) step(do func(*engine.Tick)) {
	p.t.Helper()
	p.hand.next = do
	p.Run(1)
}

// job runs the step that starts a job and the one that sees its end.
func (p *process) job(start func(*engine.Tick) engine.Job) (err error) {
	p.t.Helper()
	var job engine.Job
	p.step(func(t *engine.Tick) { job = start(t) })
	p.step(func(t *engine.Tick) {
		if err = job.Err(t); !job.Done(t) {
			p.t.Fatal("the job is not done")
		}
	})
	return err
}

func (p *process) save(name string) error {
	p.t.Helper()
	return p.job(func(t *engine.Tick) engine.Job { return t.Save(name) })
}

func (p *process) load(name string, systems ...engine.System) error {
	p.t.Helper()
	return p.job(func(t *engine.Tick) engine.Job {
		return t.Load(name, func(*engine.Tick, []string) []engine.System { return systems })
	})
}

// saveOf saves some systems as "slot", and returns a config for a game that finds that save.
func saveOf(t testing.TB, c engine.Config, systems ...engine.System) engine.Config {
	t.Helper()
	c.SaveFolder = t.TempDir()
	must(t, launch(t, c, systems...).save("slot"))
	return c
}

// loadInto loads "slot" in a new process, whose game has changed in some ways since.
func loadInto(t testing.TB, c engine.Config, changes engine.SaveChanges, systems ...engine.System) error {
	t.Helper()
	c.SaveChanges = changes
	return launch(t, c).load("slot", systems...)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t testing.TB, err error, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, and should have %s in it", err, want)
		}
	}
}

// failureOf returns the message with which a test fails, or nil if it passes.
func failureOf(t testing.TB, test func(testing.TB)) error {
	catcher, done := &failureCatcher{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		test(catcher)
	}()
	<-done
	return catcher.err
}

type failureCatcher struct {
	testing.TB
	err error
}

func (c *failureCatcher) Error(args ...any) { c.err = fmt.Errorf("%s", fmt.Sprint(args...)) }

func (c *failureCatcher) Fatal(args ...any) {
	c.Error(args...)
	runtime.Goexit()
}

func (c *failureCatcher) Fatalf(format string, args ...any) { c.Fatal(fmt.Sprintf(format, args...)) }
