package rollback_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine/rollback"
	"github.com/isotick/isotick/engine/rollback/netsim"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// Both players set off at one unit a tick, and the host hears of the guest's move late.
func TestACorrectionIsSpreadOverFrames(t *testing.T) {
	for _, hz := range []int{30, 60, 144} {
		s := setup{options: rollback.Options{Window: 20}}
		s.display.Refresh = timing.Hz(hz)
		r := newRig(t, netsim.Conditions{Lag: 150 * time.Millisecond}, 1, s, s).start()
		r.run(time.Second)

		host := r.peers[0]
		var own, remote rollback.Correction[float32]
		limited := rollback.Correction[float32]{Limit: 5}
		var plain, eased, plainJump, easedJump float32
		host.game.draw = func(g *game, f *render.Frame) {
			x, drawn := g.x[1].At(f), remote.At(f, &g.x[1], host.session)
			if drawn < eased || remote.At(f, &g.x[1], host.session) != drawn || limited.At(f, &g.x[1], host.session) != x {
				t.Errorf("%d Hz: at %v it is drawn backwards, differently twice, or gliding past its limit", hz, drawn)
			}
			if mine := own.At(f, &g.x[0], host.session); mgl32.Abs(mine-g.x[0].At(f)) > 1e-3 {
				t.Errorf("%d Hz: a value that was predicted rightly is drawn at %v, not %v", hz, mine, g.x[0].At(f))
			}
			plainJump, easedJump = max(plainJump, x-plain-f.Advance), max(easedJump, drawn-eased-f.Advance)
			plain, eased = x, drawn
		}
		for _, p := range r.peers {
			p.set(platform.PadRightTrigger, 1)
		}
		r.run(700 * time.Millisecond)
		t.Logf("%d Hz: the largest jump is %.2f, and %.2f with a Correction", hz, plainJump, easedJump)
		if plainJump < 8 || easedJump > plainJump*18/float32(hz) || plain-eased > 0.01 {
			t.Errorf("%d Hz: it ends %v from the truth, or jumps too far", hz, plain-eased)
		}
	}
}
