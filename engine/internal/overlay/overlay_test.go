package overlay

import (
	"testing"
	"time"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/timing"
)

func TestOverlayJudgesAFrameByItsOwnCadence(t *testing.T) {
	const period = time.Second / 60
	var o Overlay
	for i, frame := range []struct {
		refreshes time.Duration // that the frame before took
		cadence   int           // that this one is held for
		late      bool
	}{{0, 1, false}, {1, 1, false}, {2, 2, true}, {2, 2, false}, {3, 2, true}, {2, 1, false}, {2, 1, true}} {
		o.Framed(&listen.Frame{Timing: timing.Frame{Raw: frame.refreshes * period}, Cadence: frame.cadence})
		if got := o.frames[i].late(period); got != frame.late {
			t.Errorf("frame %d: late is %v", i, got)
		}
	}
}
