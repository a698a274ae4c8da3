package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/isotick/isotick/cmd/frametrace/internal/analysis"
)

// layout2 writes frames as PresentMon 2.0 does, or as 2.3.1 does if latest is
// true. Each column is rounded by itself, so the two differ in their last digits.
func layout2(latest bool, sync string, frames []shown) string {
	var csv strings.Builder
	csv.WriteString("Application,ProcessID,SyncInterval,AllowsTearing,CPUStartTime,")
	if latest {
		csv.WriteString("MsBetweenAppStart,MsCPUBusy,MsUntilDisplayed\n")
	} else {
		csv.WriteString("FrameTime,CPUBusy,DisplayLatency\n")
	}
	for i, f := range frames[:len(frames)-1] {
		busy, latency := 0.3+0.1*math.Sin(f.start), f.display-f.start
		if latest {
			latency -= busy
		}
		fmt.Fprintf(&csv, "game.exe,7,%s,%.4f,%.4f,%.4f,%.4f\n", sync, f.start, frames[i+1].start-f.start, busy, latency)
	}
	return csv.String()
}

func TestLateFramesUnderACapAreListed(t *testing.T) {
	const delay = 1e3 / 60
	lateOnes := []int{100, 233, 240, 411, 502}
	for _, fps := range []float64{30, 40} {
		for _, hz := range []float64{0, 60, 120} { // with 0, frames appear when they are ready
			for _, kind := range []string{"none", "slow to appear", "slow to make", "late to start"} {
				rng := rand.New(rand.NewPCG(uint64(fps), uint64(hz)))
				var frames []shown
				var want []float64
				now := 1000.0
				for i := range 600 {
					f := shown{start: now + 0.1*rng.Float64()}
					f.display = f.start + 5 + 0.5*rng.Float64()
					if slices.Contains(lateOnes, i) && kind != "none" {
						want = append(want, (frames[i-1].start-frames[1].start)/1e3)
						f.display += delay
						if kind == "late to start" {
							f.start += delay
						}
						if kind != "slow to appear" {
							now += delay
						}
					}
					if hz > 0 {
						f.display = math.Ceil(f.display*hz/1e3) * 1e3 / hz
					}
					frames, now = append(frames, f), now+1e3/fps
				}
				for _, file := range []string{layout2(false, vsyncOff, frames), layout2(true, tearing, frames)} {
					v := judge(t, file)
					if !slices.EqualFunc(v.Spikes, want, func(e analysis.Event, at float64) bool { return math.Abs(e.At-at) < 0.001 }) ||
						v.finds("spikes") != (kind != "none") {
						t.Errorf("%v fps on %v Hz, %s: %v; the spikes are %v, want them at %.3f", fps, hz, kind, v, v.Spikes, want)
					}
				}
			}
		}
	}
}

func TestRepeatsFromAnotherFrameRateAreNoSpikes(t *testing.T) {
	for _, hz := range refreshRates {
		for _, share := range []float64{0.45, 0.7, 0.92, 0.98, 1.04} {
			if v := judge(t, layout1("game.exe", vsyncOff, composed(hz, share*hz, 400))); len(v.Spikes) > 0 {
				t.Errorf("%.2f of %v Hz: %v", share, hz, v)
			}
		}
	}
}

// Each case has frames that are just at one of the limits for a spike.
func TestEveryLayoutGivesTheSameSpikes(t *testing.T) {
	for _, c := range []struct {
		usual, odd float64
		every      int
	}{{10, 21.5, 6}, {2, 6, 6}, {20, 24, 15}, {30, 34.5, 15}} {
		for _, sync := range []string{vsyncOff, unstated} {
			var frames []shown
			rng, now := rand.New(rand.NewPCG(1, 1)), 1000.0
			for i := range 600 {
				frames = append(frames, shown{now - 3 - rng.Float64()/1e3, now})
				switch {
				case i%100 == 51:
					now += 4 * c.odd
				case i%c.every == 0:
					now += c.odd
				default:
					now += c.usual
				}
			}
			want := judge(t, layout2(false, sync, frames))
			for _, file := range []string{layout2(true, sync, frames), layout1("game.exe", sync, frames)} {
				if v := judge(t, file); len(v.Spikes) != len(want.Spikes) || v.Missed != want.Missed || v.Missed+len(v.Spikes) < 6 {
					t.Errorf("%+v, sync %s:\n%v\n%v", c, sync, v, want)
				}
			}
		}
	}
}

func TestCausesOfLateFramesAreCounted(t *testing.T) {
	file := "# isotick trace version 1\ncpu_ns,refreshes,steps,alpha,mode,delta_ns,late_cause\n"
	for i := range 100 {
		file += fmt.Sprintf("%d,1,1,0,locked,20000000,%s\n", i*20e6, map[int]string{10: "compile", 50: "system \x1bworld", 70: "system\u00a0\x1bworld"}[i])
	}
	const want = "system \ufffdworld (2 frames, first at 1.00 s), compile (1 frame, first at 0.20 s)"
	if text := succeed(t, file, "report"); !strings.Contains(strings.Join(strings.Fields(text), " "), want) {
		t.Error(text)
	}
}
