package engine_test

import (
	"bytes"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
	"github.com/isotick/isotick/timing/trace"
)

// lateCauses runs frames, and returns the causes of those that were late.
func (r *rig) lateCauses(frames int) (causes []string) {
	r.t.Helper()
	for range frames {
		if r.frames(1); r.Stats().LateCause != "" {
			causes = append(causes, r.Stats().LateCause)
		}
	}
	return causes
}

type renderFunc func()

func (f renderFunc) Render(*render.Frame) error { f(); return nil }

// The heavy system costs more in every frame than the culprit does in its one.
func TestALateFrameIsBlamedOnWhatGrew(t *testing.T) {
	for _, refresh := range []timing.Rate{timing.Hz(60), timing.Hz(144)} {
		for _, cadence := range []int{0, 2} {
			var file bytes.Buffer
			var stalling string
			r := &rig{t: t, window: newWindow(t, headless.Config{Refresh: refresh})}
			frame := time.Duration(max(cadence, 1)) * refresh.Period()
			stall := func(place string) {
				if place == stalling {
					stalling = ""
					r.window.Sleep(frame * 6 / 10)
				}
			}
			heavy := &hooks{name: "heavy", update: func(*engine.Update) { r.window.Sleep(frame * 7 / 10) }}
			added := &hooks{name: "added", start: func(*engine.Tick) error { stall("Start"); return nil }}
			culprit := &hooks{
				name:   "culprit",
				update: func(*engine.Update) { stall("Update") },
				draw:   func(*render.Frame) { stall("Draw") },
				step: func(t *engine.Tick) {
					if stall("Step"); stalling == "Start" {
						t.Add(added)
					}
				},
			}
			config := engine.Config{Trace: &file, StepRate: refresh, Settings: engine.Settings{Cadence: cadence}}
			r.start(r.window, renderFunc(func() { stall("Render") }), config, heavy, culprit)
			r.frames(200)
			var all []string
			for _, c := range [][2]string{
				{"Update", "system culprit"}, {"Step", "system culprit"}, {"Draw", "system culprit"},
				{"Start", "system added"}, {"Render", "render"}, {"between frames", "elsewhere"},
			} {
				stalling = c[0]
				if stalling == "between frames" {
					r.window.Sleep(3 * frame)
				}
				causes := r.lateCauses(200)
				if all = append(all, causes...); !slices.Equal(causes, c[1:]) {
					t.Errorf("%v, cadence %d: a stall in %s is blamed on %q", refresh, cadence, c[0], causes)
				}
			}
			if err := r.Close(); err != nil {
				t.Fatal(err)
			}
			recordings, err := trace.Read(&file)
			if err != nil {
				t.Fatal(err)
			}
			var traced []string
			for i := 200; i < recordings[0].Len(); i++ {
				if cause := recordings[0].Row(i).LateCause; cause != "" {
					traced = append(traced, cause)
				}
			}
			if !slices.Equal(traced, all) {
				t.Errorf("the trace has %q, want %q", traced, all)
			}
		}
	}
}

type bulky struct {
	names []string
	do    func(*engine.Tick) `state:"-"`
}

func (b *bulky) State(s *engine.State) { s.Keep("names", &b.names) }

func (b *bulky) Step(t *engine.Tick) {
	if b.do != nil {
		b.do(t)
	}
	b.do = nil
}

// These take real time. A busy machine may make other frames late too.
func TestSavesAndCollectionsAreBlamed(t *testing.T) {
	b := &bulky{names: make([]string, 3_000_000)}
	r := newRig(t, headless.Config{RealTime: true, Refresh: timing.Hz(500)}, engine.Config{Name: "bulky", SaveFolder: t.TempDir()}, b)
	r.frames(5)
	type link struct{ next *link }
	var chain *link
	for range 3_000_000 {
		chain = &link{chain}
	}
	for want, do := range map[string]func(*engine.Tick){
		"save":       func(t *engine.Tick) { t.Save("slot") },
		"collection": func(*engine.Tick) { runtime.GC() },
	} {
		var causes []string
		for try := 0; try < 5 && !slices.Contains(causes, want); try++ {
			for b.do = do; b.do != nil; {
				r.frames(1)
			}
			causes = append(causes, r.lateCauses(1)...)
		}
		if !slices.Contains(causes, want) {
			t.Errorf("a slow %s is blamed on %q", want, causes)
		}
	}
	runtime.KeepAlive(chain)
}
