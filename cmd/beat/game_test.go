package main

import (
	"bytes"
	"math"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/audio"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/platform"
)

func TestAPressIsJudgedAgainstTheClickAsItIsHeard(t *testing.T) {
	var recording bytes.Buffer
	clicks := 0
	c, g := config, &game{}
	c.Record, c.Global = &recording, []engine.System{&audio.Mixer{OnPlay: func(string) { clicks++ }}}
	run := enginetest.New(t, c, g)
	pressAt := func(at time.Duration) {
		step, phase := math.Modf(at.Seconds() * 60)
		run.Run(int(step) - int(run.Loop.Stats().Ticks))
		run.PressAt(float32(phase), platform.KeySpace)
		run.Release(platform.KeySpace)
		run.Run(1)
	}

	const ms = time.Millisecond
	for i, want := range []struct {
		off    time.Duration
		streak int
	}{{0, 1}, {7 * ms, 2}, {-33 * ms, 3}, {120 * ms, 0}, {-1 * ms, 1}} {
		pressAt(time.Duration(firstBeat+i)*tempo + audio.DefaultDelay + want.off)
		if got := g.latest(0); (got-want.off).Abs() > ms/10 || g.streak != want.streak {
			t.Errorf("press %d is %v off with a streak of %d, not %+v", i, got, g.streak, want)
		}
	}
	run.Tap(platform.KeyRight)
	pressAt((firstBeat+6)*tempo + audio.DefaultDelay + 6*ms)
	if got := g.latest(0); (got-ms).Abs() > ms/10 || g.streak != 1 || clicks != 7 {
		t.Errorf("calibrated, after a missed beat: %v off, a streak of %d, %d clicks", got, g.streak, clicks)
	}
	run.Close()
	enginetest.Replay(t, &recording, config, &game{}) // with no mixer at all
}
