package engine

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render"
)

func TestHashTellsStatesApartAndNeverChanges(t *testing.T) {
	var all Hash
	seen := map[uint64]int{}
	for i, write := range []func(*Hash){
		func(*Hash) {},
		func(h *Hash) { h.Int(0) },
		func(h *Hash) { h.Int(0, 0) },
		func(h *Hash) { h.Int(1, -2) },
		func(h *Hash) { h.Int(-2, 1) },
		func(h *Hash) { h.Bool(true, false) },
		func(h *Hash) { h.Float32(float32(math.Copysign(0, -1))) },
		func(h *Hash) { h.Float64(0.1) },
		func(h *Hash) { h.Vec2(mgl32.Vec2{1, 2}) },
		func(h *Hash) { h.Vec3(mgl32.Vec3{1, 2, 0}) },
		func(h *Hash) { h.Timer(Timer{timerState{start: 3, end: 4}}) },
		func(h *Hash) { h.Text("ab", "c") },
		func(h *Hash) { h.Text("a", "bc") },
		func(h *Hash) { h.Text("a longer text, one") },
		func(h *Hash) { h.Text("A longer text, one") },
		func(h *Hash) { h.Bytes([]byte{7}) },
		func(h *Hash) { h.Quat(mgl32.QuatIdent()) },
		func(h *Hash) { h.Transform(render.Transform{Scale: mgl32.Vec3{1, 2, 3}}) },
	} {
		var h Hash
		write(&h)
		if other, clash := seen[h.sum]; clash {
			t.Errorf("states %d and %d have one hash", other, i)
		}
		seen[h.sum] = i
		all.Uint64(h.sum)
	}
	if all.sum != 0x4f0d03efda45db4b {
		t.Errorf("the function has changed, which breaks every recording: the sum is %#x", all.sum)
	}
}
