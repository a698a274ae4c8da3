package engine_test

import (
	"context"
	"fmt"
	"log"
	"slices"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
)

type cannon struct {
	shells []render.Smooth[float32]
	reload engine.Timer
	label  string // Draw's own, so it is not state
}

func (c *cannon) State(s *engine.State) {
	s.Keep("shells", &c.shells)
	s.Keep("reload", &c.reload)
}

func (c *cannon) Start(t *engine.Tick) error {
	c.reload.Repeat(t, 250*time.Millisecond)
	return nil
}

func (c *cannon) Step(t *engine.Tick) {
	if c.reload.Fired(t) {
		c.shells = append(c.shells, render.Smooth[float32]{})
	}
	for i := range c.shells {
		c.shells[i].Set(t.N, c.shells[i].Get()+300*t.DT)
	}
}

func (c *cannon) Draw(*render.Frame) { c.label = fmt.Sprint(len(c.shells), " shells") }

// A rewinder runs the game backwards, for up to ten seconds, while an action is held.
type rewinder struct{ past []*engine.Snapshot }

func (r *rewinder) State(s *engine.State) { s.KeepThroughRestore("past", &r.past) }

func (r *rewinder) Step(t *engine.Tick) {
	if n := len(r.past); n > 0 && t.Input.Action("rewind").Held {
		t.Restore(r.past[n-1])
		r.past = r.past[:max(n-1, 1)]
		return
	}
	if len(r.past) == t.Steps(10*time.Second) {
		r.past[0].Release()
		r.past = slices.Delete(r.past, 0, 1)
	}
	r.past = append(r.past, t.Snapshot())
}

var rewindBindings = input.Bindings{Actions: map[string][]platform.Control{"rewind": {platform.KeyR}}}

func ExampleTick_Restore() {
	window, err := headless.New(headless.Config{})
	if err != nil {
		log.Fatal(err)
	}
	gun := &cannon{}
	loop, err := engine.New(window, nil, engine.Config{Bindings: rewindBindings, Global: []engine.System{&rewinder{}}}, gun)
	if err != nil {
		log.Fatal(err)
	}
	loop.Advance(120)
	fmt.Println(gun.label)
	window.Send(platform.Event{Kind: platform.EventControl, Control: platform.KeyR, Value: 1})
	loop.Advance(60)
	fmt.Println(gun.label)
	if err := loop.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 8 shells
	// 4 shells
}

// A loadingScreen shows until the next level has been read.
type loadingScreen struct {
	job  engine.Job
	next *cannon // written by the job, so it is not state
}

func (l *loadingScreen) State(s *engine.State) { s.Keep("job", &l.job) }

func (l *loadingScreen) Start(t *engine.Tick) error {
	l.job = t.Go(func(ctx context.Context) (err error) {
		l.next, err = readLevel(ctx)
		return err
	})
	return nil
}

func (l *loadingScreen) Step(t *engine.Tick) {
	if err := l.job.Err(t); err != nil {
		t.Fail(err)
	} else if l.job.Done(t) {
		t.Replace(l.next)
	}
}

func readLevel(ctx context.Context) (*cannon, error) { return &cannon{}, ctx.Err() }

func ExampleTick_Go() {
	window, err := headless.New(headless.Config{})
	if err != nil {
		log.Fatal(err)
	}
	screen := &loadingScreen{}
	loop, err := engine.New(window, nil, engine.Config{}, screen)
	if err != nil {
		log.Fatal(err)
	}
	loop.Advance(31)
	fmt.Println(screen.next.label)
	if err := loop.Close(); err != nil {
		log.Fatal(err)
	}
	// Output: 2 shells
}
