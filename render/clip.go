package render

import (
	"errors"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// pushedClip is one call of PushClip.
type pushedClip struct {
	target *Texture // nil for the screen
	clip   int32    // its index in the list, plus one
}

// PushClip confines drawing to a rectangle, given as for Rect, until the matching
// PopClip or the end of the scene. Clips nest: only what is inside them all is drawn.
//
// The rectangle moves, zooms and turns with the camera that is set now, and later
// cameras leave it where it is. It belongs to the screen or target that is set
// now. Its edges snap to pixels, and are never blurred.
func (f *Frame) PushClip(pos, size mgl32.Vec2) {
	clip, err := f.narrowedClip(pos, pos.Add(size))
	f.failed("PushClip", err)
	l := f.list()
	l.Clips = append(l.Clips, clip)
	f.clips = append(f.clips, pushedClip{f.target, int32(len(l.Clips))})
	f.findClip()
}

// PopClip undoes the last PushClip.
func (f *Frame) PopClip() {
	if len(f.clips) == 0 {
		f.failed("PopClip", errors.New("there is no PushClip to undo in this scene"))
		return
	}
	f.clips = f.clips[:len(f.clips)-1]
	f.findClip()
}

// findClip puts in force the innermost clip of what is being drawn on.
func (f *Frame) findClip() {
	f.clip, f.open = 0, nil
	for i := len(f.clips) - 1; i >= 0 && f.clip == 0; i-- {
		if f.clips[i].target == f.target {
			f.clip = f.clips[i].clip
		}
	}
}

// narrowedClip returns the part of the present clip that is in the rectangle
// with the opposite corners a and b. After an error, it is empty.
func (f *Frame) narrowedClip(a, b mgl32.Vec2) (drawlist.Clip, error) {
	view := f.currentView()
	units, pixels := view.Size, view.Pixels
	clip := drawlist.Clip{Box: image.Rect(0, 0, int(pixels[0]), int(pixels[1]))}
	if f.clip != 0 {
		clip = f.list().Clips[f.clip-1]
	}
	if err := checkFinite(a[0] + a[1] + b[0] + b[1]); err != nil || clip.Box.Empty() {
		return drawlist.Clip{}, err
	}
	sin, cos := math.Sincos(float64(view.Rotation))
	for axis, direction := range [2][2]float64{{cos, -sin}, {sin, cos}} {
		// At the pixel (px, py), this coordinate of the world is x×px + y×py + origin.
		x := direction[0] * float64(units[0]) / float64(pixels[0]) / float64(view.Zoom)
		y := direction[1] * float64(units[1]) / float64(pixels[1]) / float64(view.Zoom)
		origin := float64(view.Center[axis]) - (x*float64(pixels[0])+y*float64(pixels[1]))/2
		low, high, length := float64(min(a[axis], b[axis])), float64(max(a[axis], b[axis])), math.Hypot(x, y)
		for _, edge := range [2]drawlist.Edge{
			{X: x / length, Y: y / length, Offset: (origin - low) / length},
			{X: -x / length, Y: -y / length, Offset: (high - origin) / length},
		} {
			if fits := clip.Cut(edge); !fits {
				return drawlist.Clip{}, errors.New("the nested clips are turned by three different angles, and the limit is two")
			}
		}
	}
	return clip, nil
}
