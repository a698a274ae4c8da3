package opengl_test

import (
	"runtime/debug"
	"runtime/metrics"
	"testing"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/isotick/isotick/render"
)

func forcedCollections() uint64 {
	sample := []metrics.Sample{{Name: "/gc/cycles/forced:gc-cycles"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// newTargetEachFrame returns the most textures that GL held at once.
func (r *rig) newTargetEachFrame(frames int, free bool) (most int) {
	for range frames {
		target := must(render.NewTarget(1280, 720, nearest))(r)
		r.draw(func(f *render.Frame) {
			f.Sprite(render.Sprite{Texture: target.Texture()}, vec2{}, f.Size(), 0, white)
		})
		if free {
			target.Free()
		}
		alive := 0
		for id := range uint32(2 * frames) {
			if gl.IsTexture(id) {
				alive++
			}
		}
		most = max(most, alive)
	}
	return most
}

func TestDroppedTargetsAreBounded(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // as in a game whose heap does not grow
	r := newRig(t, 8, 8)
	before := forcedCollections()
	if r.newTargetEachFrame(30, true); forcedCollections() != before {
		t.Error("a game that frees its targets pays for collections")
	}
	// About 20 are held. The rest of the allowance is for a collection on a busy machine.
	if most := r.newTargetEachFrame(150, false); most > 80 {
		t.Errorf("GL held %d of 150 dropped targets at once", most)
	} else {
		t.Logf("GL held %d textures at most", most)
	}
}
