package app_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/platform"
)

// A pressTime is when a step takes a press to have happened.
type pressTime struct {
	// Real is on the system's monotonic clock, and Game is worked out as a game
	// would. Polled is when the step ran, which is all that it would know otherwise.
	Real, Game, Polled time.Duration
}

// timePress notes the time of a press of T.
func (p *probe) timePress(t *engine.Tick) {
	b := t.Input.Control(platform.KeyT)
	if !b.Pressed() {
		return
	}
	run, now := plug.Of(t), monotonic()
	_, timeline := run.ForSource()
	shown := now + run.Clock.Counter().Duration(run.Clock.Now(), timeline.StepTime())
	p.report.Presses = append(p.report.Presses, pressTime{shown - b.Age, time.Duration(t.N)*run.StepRate.Period() - b.Age, now})
}

func median(values []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

// medianError returns the median distance of some values from right, in ms.
func medianError(values []time.Duration, right time.Duration) float64 {
	var distances []time.Duration
	for _, v := range values {
		distances = append(distances, (v - right).Abs())
	}
	return median(distances).Seconds() * 1000
}

// BenchmarkPressTime has xdotool press a key at random times, and compares when it
// was told to with when the steps say that it did.
func BenchmarkPressTime(b *testing.B) {
	const presses = 100
	s := newServer(b)
	env := append(s.withVsync(59.94), noDebug)
	random := rand.New(rand.NewPCG(1, 1))
	for name, args := range map[string]string{"default": "-work 2ms", "low": "-work 2ms -low-latency"} {
		g := s.start(env, args)
		s.do("xdotool", "windowfocus "+g.window())
		keyboard := s.command("xdotool", "-")
		commands, err := keyboard.StdinPipe()
		if err != nil {
			b.Fatal(err)
		}
		s.background(keyboard)
		g.after(3 * time.Second)

		var sent []time.Duration
		for len(sent) < presses {
			time.Sleep(60*time.Millisecond + time.Duration(random.Int64N(int64(40*time.Millisecond))))
			sent = append(sent, monotonic())
			if _, err := fmt.Fprintln(commands, "key --delay 0 t"); err != nil {
				b.Fatal(err)
			}
		}
		seen := g.after(time.Second).Presses
		if g.stop(); len(seen) != presses {
			b.Fatalf("%d presses came in %d steps: the machine stalled", presses, len(seen))
		}
		var onRealClock, onGameClock, byPoll []time.Duration
		for i, at := range sent {
			onRealClock, onGameClock, byPoll = append(onRealClock, seen[i].Real-at), append(onGameClock, seen[i].Game-at), append(byPoll, seen[i].Polled-at)
		}
		b.ReportMetric(medianError(onRealClock, 0), name+"-ms")
		b.ReportMetric(medianError(onGameClock, median(onGameClock)), name+"-game-clock-ms")
		b.ReportMetric(medianError(byPoll, 0), name+"-untimed-ms")
	}
}
