package analysis

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestSlipOfEvenFramesIsTheirLengthOverRootTwelve(t *testing.T) {
	for _, refreshes := range []int{1, 2} {
		want := float64(refreshes) * 1e3 / 60 / math.Sqrt(12) // 4.8 and 9.6 ms
		s := newScene(1, 0).vsync(60, 300, refreshes).vsync(60, 1, 120).vsync(60, 300, refreshes)
		for _, m := range s.report(t, 60).Animation {
			if !near(m.SlipMs, want, 0.01) {
				t.Errorf("at %d fps with a stall, %s slips by %.3f ms, want %.3f", 60/refreshes, m.Name, m.SlipMs, want)
			}
		}
	}
}

func TestSlipAgreesWithASimulatedEye(t *testing.T) {
	const tick = 1e3 // in ns
	rng := rand.New(rand.NewPCG(1, 1))
	var e eye
	var gaze, drawn, squares, ticks float64
	for i := range 100 {
		held, moved := 7e6*float64(1+rng.IntN(3)), 14e6+5e6*rng.NormFloat64()
		if i == 0 {
			gaze = -held / 2
		}
		for range int(held / tick) {
			gaze += tick + (drawn-gaze)*tick/pursuitLag
			squares, ticks = squares+(gaze-drawn)*(gaze-drawn), ticks+1
		}
		drawn += moved
		e.watch(held, moved)
	}
	if want := math.Sqrt(squares / ticks); !near(e.slip(), want, 1e-3) {
		t.Errorf("the slip is %.0f ns, want %.0f", e.slip(), want)
	}
}
