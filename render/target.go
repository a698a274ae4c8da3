package render

import (
	"fmt"
	"image"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// Target is a texture to draw into. It starts transparent, and keeps its
// content from frame to frame.
type Target struct {
	_ struct{} `state:"resource"` // State refers to it, and never copies it.

	texture *Texture
}

// NewTarget makes a target of the given size in pixels.
func NewTarget(width, height int, opts TextureOptions) (*Target, error) {
	t, err := newTexture("target", image.Pt(width, height), opts)
	if err != nil {
		return nil, err
	}
	t.data.Format = drawlist.Drawn
	t.data.Announce(drawlist.News{Texture: t.data})
	return &Target{texture: t}, nil
}

// Texture returns the target's content, to draw with.
func (t *Target) Texture() *Texture { return t.texture }

// Free releases the target, as [Texture.Free] does.
func (t *Target) Free() {
	if t != nil {
		t.texture.Free()
	}
}

// SetTarget sends drawing to t, whose units are its pixels, or with nil back to
// the screen. It resets both cameras. Targets are drawn in the order in which
// they were set, and all before the screen.
func (f *Frame) SetTarget(t *Target) {
	var texture *Texture
	if t != nil {
		if texture = t.texture; f.failed("SetTarget", checkData(texture, "", "Target")) {
			return
		}
		f.failed("SetTarget", texture.usable())
		f.targets++
	}
	f.target, f.stage, f.uniforms = texture, 0, snapshot{}
	f.ResetCamera()
	f.findClip()
}

// checkFeedback refuses to draw with the texture of the target that is set.
func (f *Frame) checkFeedback(t *drawlist.Texture) error {
	if t != nil && f.target != nil && t == f.target.data {
		return fmt.Errorf("%s cannot be drawn into itself", t.Name)
	}
	return nil
}
