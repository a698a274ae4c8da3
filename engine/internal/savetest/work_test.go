package savetest

import (
	"context"
	"fmt"
	"testing"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform/headless"
)

// A gallery is a global system whose state refers to one of its pictures, while a job fills its other fields.
type gallery struct {
	shown *picture

	cover *picture
	album []*picture

	titles   map[int]string
	incoming map[int]*picture
	latest   *gallery
}

func (g *gallery) State(s *engine.State) { s.Keep("shown", &g.shown) }

// Without the race detector, reading a map that is being written is a fatal error in some runs.
func TestASaveReadsNoTableThatItDoesNotNeedWhileAJobRuns(t *testing.T) {
	for name, c := range map[string]struct {
		pick  func(*gallery) *picture
		write func(g *gallery, n int)
	}{
		"a picture in a field, and a job that loads more": {
			func(g *gallery) *picture { return g.cover },
			func(g *gallery, n int) { g.incoming[n], g.titles[n], g.latest = &picture{}, "title", new(gallery) },
		},
		"a picture in a table, and a job that loads other things": {
			func(g *gallery) *picture { return g.album[0] },
			func(g *gallery, n int) { g.titles[n] = fmt.Sprint(n) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := &gallery{cover: &picture{name: "cover"}, album: []*picture{{name: "first"}}, titles: map[int]string{}, incoming: map[int]*picture{}}
			window, err := headless.New(headless.Config{})
			must(t, err)
			hand := &hand{}
			loop, err := engine.New(window, nil, engine.Config{Name: "game", SaveFolder: t.TempDir(), Global: []engine.System{g, hand}}, &sign{})
			must(t, err)
			defer func() { must(t, loop.Close()) }()
			// Frames, unlike the steps of enginetest, do not wait for jobs.
			step := func(do func(*engine.Tick)) {
				for hand.next = do; hand.next != nil; {
					if !loop.Frame() {
						t.Fatal("the run has ended")
					}
				}
			}
			finish := func(start func(*engine.Tick) engine.Job) {
				var job engine.Job
				step(func(t *engine.Tick) { job = start(t) })
				for done := false; !done; {
					step(func(t *engine.Tick) { done, err = job.Done(t), job.Err(t) })
				}
				must(t, err)
			}

			step(func(t *engine.Tick) {
				g.shown = c.pick(g)
				t.Go(func(ctx context.Context) error {
					for n := 0; ctx.Err() == nil; n++ {
						c.write(g, n%1000)
					}
					return nil
				})
			})
			for range 10 {
				finish(func(t *engine.Tick) engine.Job { return t.Save("slot") })
			}
			g.shown = nil
			finish(func(t *engine.Tick) engine.Job {
				return t.Load("slot", func(*engine.Tick, []string) []engine.System { return []engine.System{&sign{}} })
			})
			if g.shown != c.pick(g) {
				t.Errorf("after a load, the picture is %v", g.shown)
			}
		})
	}
}
