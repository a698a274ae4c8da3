package audio_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/audio"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/internal/score"
	"github.com/isotick/isotick/platform/headless"
)

type deviceFunc func(ctx context.Context, fill func([][2]float32, time.Duration)) error

func (f deviceFunc) Play(ctx context.Context, _ int, fill func([][2]float32, time.Duration)) error {
	return f(ctx, fill)
}

// inARealWindow runs a game that clicks in every step, in a window that the mixer
// cannot tell is virtual.
func inARealWindow(t *testing.T, warn func(error), systems ...engine.System) *engine.Loop {
	window, _ := headless.New(headless.Config{})
	loop, err := engine.New(struct{ *headless.Window }{window}, nil, engine.Config{Global: systems, Warn: warn}, &metronome{click: click(t, "click"), every: 1})
	if err != nil {
		t.Fatal(err)
	}
	return loop
}

func TestStepsDoNotWaitForADeviceThatHangs(t *testing.T) {
	closed := false
	loop := inARealWindow(t, func(err error) { t.Error(err) }, &audio.Mixer{
		Device: deviceFunc(func(ctx context.Context, _ func([][2]float32, time.Duration)) error {
			<-ctx.Done()
			closed = true
			return nil
		}),
	})
	// This is more sounds than can wait for the audio thread.
	for range 5000 {
		loop.Frame()
	}
	if err := loop.Close(); err != nil || !closed || loop.Stats().Ticks < 4990 {
		t.Errorf("%v, after %d steps; closed: %v", err, loop.Stats().Ticks, closed)
	}
}

func TestNoDeviceIsOpenedInATestOrAnExport(t *testing.T) {
	var played []string
	opened := 0 // Stop waits for Play, so this is safe to read after a run.
	mixer := &audio.Mixer{
		OnPlay: func(name string) { played = append(played, name) },
		Device: deviceFunc(func(context.Context, func([][2]float32, time.Duration)) error {
			opened++
			return nil
		}),
	}
	game := enginetest.New(t, global(mixer), &metronome{click: click(t, "click"), every: 4})
	game.Run(9)
	if game.Close(); opened > 0 || !slices.Equal(played, []string{"click", "click"}) {
		t.Errorf("in a test: opened %d times, and OnPlay was given %q", opened, played)
	}
	if err := inARealWindow(t, nil, mixer, &score.Capture{}).Close(); err != nil || opened > 0 {
		t.Errorf("in an export: opened %d times: %v", opened, err)
	}
	if err := inARealWindow(t, nil, mixer).Close(); err != nil || opened != 1 {
		t.Errorf("in a game: opened %d times: %v", opened, err)
	}
}

func TestADelayOutOfRangeIsAnError(t *testing.T) {
	window, _ := headless.New(headless.Config{})
	if _, err := engine.New(window, nil, global(&audio.Mixer{Delay: -time.Second})); err == nil || !strings.Contains(err.Error(), "Delay is -1s") {
		t.Error(err)
	}
}
