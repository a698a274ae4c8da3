package render

import "time"

// Rehearse draws what draw does out of sight, so that the first time that it is
// really drawn costs no more than the others. Textures, meshes, text and shapes
// need no rehearsal. Use it on a loading screen, once, for what the renderer cannot
// foresee: the game's own shaders, blur, multisampling, translucent meshes, turned
// clips, blend modes other than BlendAlpha and BlendAdd, and large glyphs.
//
// draw starts as a scene does, with nothing set, and leaves f as it found it. It
// changes neither the screen nor any target. Its Raw hooks are called. While the
// shutter is open, everything is drawn both sharp and blurred, moving or not.
func (f *Frame) Rehearse(draw func(f *Frame)) {
	state, clips, targets, rehearsing := f.pen, f.clips, f.targets, f.rehearsing
	f.pen, f.clips, f.rehearsing = pen{}, nil, true
	draw(f)
	f.pen, f.clips, f.targets, f.rehearsing = state, clips, targets, rehearsing
	f.open = nil
}

// Delays is the time that a frame has spent on things that were not ready.
type Delays struct {
	Glyphs  time.Duration // on text that is new to its font, or to its size
	Compile time.Duration // on shaders
	Upload  time.Duration // on copying textures and meshes to the GPU, and finding room there
}

// Delays returns what recording and rendering f have spent since Begin.
func (f *Frame) Delays() Delays { return Delays(f.list().Delays) }

// A Preparer is a [Renderer] that can get textures and meshes ready before they
// are drawn. The loop calls these methods, and a game need not.
type Preparer interface {
	// Prepare works on what has been made, oldest first, a slice at a time. After
	// each slice it goes on only if hasTime reports true. It takes the size of the
	// screen from f and adds to its Delays. It may draw on the window, so call it
	// before Render, and not between Render and the swap.
	Prepare(f *Frame, hasTime func() bool)
	// Progress returns two counts that only grow. Whatever existed when made had
	// some value has been prepared once ready has reached that value.
	Progress() (made, ready uint64)
}
