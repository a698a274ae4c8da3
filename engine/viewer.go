package engine

import (
	"context"
	"image"
	"strconv"
	"time"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

const (
	// viewerJump is how far F9 and F10 go.
	viewerJump = 10 * time.Second
	// timelineLinger is how long the timeline stays after the last key.
	timelineLinger = 3 * time.Second
)

// A viewer moves about in a replay by the debug keys, and draws its timeline.
// A nil one does nothing.
type viewer struct {
	steps    *steps
	controls *controls
	rate     timing.Rate

	move    int64         // the ticks that this frame's keys ask to move by
	moved   bool          // the replay has moved in this frame
	linger  time.Duration // for which the timeline is still to be shown
	refusal string        // why the last move could not be made

	last     timing.Tick // of the recording; 0 if that cannot be known
	measured bool
	text     []byte
}

// press takes a press or a repeat of any control.
func (v *viewer) press(key platform.Control) {
	jump := max(int64(viewerJump.Seconds()*v.rate.Float()+0.5), 1)
	switch key {
	case platform.KeyF5:
		v.move--
		v.controls.debugPaused = true
	case platform.KeyF9:
		v.move -= jump
	case platform.KeyF10:
		v.move += jump
	case platform.KeyF6, platform.KeyF7, platform.KeyF8: // These only show the timeline.
	default:
		return
	}
	v.linger = timelineLinger
}

// frame makes the move that the keys have asked for, in a frame of the given length.
func (v *viewer) frame(delta time.Duration) {
	if v == nil {
		return
	}
	v.moved = false
	if v.linger <= 0 {
		return
	}
	if !v.controls.debugPaused {
		v.linger -= delta
	}
	v.measure()
	if v.move == 0 || v.steps.outcome.ended {
		return
	}
	target := timing.Tick(max(int64(v.steps.sim.Ticks())+v.move, 0))
	if v.last > 0 && target >= v.last {
		// The last step would end the run and close the window.
		target, v.controls.debugPaused = v.last-1, true
	}
	v.move, v.moved, v.refusal = 0, true, ""
	if err := v.steps.seek(context.Background(), target); err != nil {
		v.refusal = err.Error()
	}
	v.controls.schedule.Loaded()
}

// measure finds the recording's length, the first time that it is needed.
func (v *viewer) measure() {
	if tape := v.steps.playback.tape; !v.measured && tape.Seekable() {
		var err error
		v.last, err = tape.Length()
		v.steps.outcome.fail(err)
		v.controls.schedule.Loaded()
	}
	v.measured = true
}

// hasMoved reports whether this frame is to show where a move arrived, and run no steps.
func (v *viewer) hasMoved() bool { return v != nil && v.moved }

func (v *viewer) visible() bool { return v != nil && v.linger > 0 }

// draw draws the timeline along the bottom of a window of the given size.
func (v *viewer) draw(f *render.Frame, window image.Point) {
	const height, inset = 3*overlayInset + overlayLine + 6, overlayInset
	now, width := v.steps.sim.Ticks(), float32(window.X)-4*inset
	corner := mgl32.Vec2{2 * inset, float32(window.Y) - height}
	f.RoundRect(corner.Sub(mgl32.Vec2{inset, inset}), mgl32.Vec2{width + 2*inset, height}, 6, overlayPanel)

	v.text = clockText(v.text[:0], now, v.rate)
	bar := corner.Add(mgl32.Vec2{0, overlayLine + inset})
	f.RoundRect(bar, mgl32.Vec2{width, 6}, 3, overlayDim.Fade(0.35))
	if v.last > 0 {
		v.text = clockText(append(v.text, " / "...), v.last, v.rate)
		played := width * min(float32(now)/float32(v.last), 1)
		f.RoundRect(bar, mgl32.Vec2{played, 6}, 3, overlayGood)
		f.Circle(bar.Add(mgl32.Vec2{played, 3}), 6, overlayInk)
	}
	v.text = strconv.AppendUint(append(v.text, "    tick "...), uint64(now), 10)
	place := unsafe.String(unsafe.SliceData(v.text), len(v.text)) // Frame.Text does not keep it.
	f.Text(place, corner, overlayText, overlayInk)

	note, color := "F5 F7 step    F6 pause    F8 slow    F9 F10 jump", overlayDim
	if v.refusal != "" {
		note, color = v.refusal, overlayBad
	}
	x := max(width-f.Font().Measure(note, overlayText).X(), f.Font().Measure(place, overlayText).X()+2*inset)
	f.Text(note, corner.Add(mgl32.Vec2{x, 0}), overlayText, color)
}

// clockText appends the game time of a tick, in the form 12:05.3.
func clockText(text []byte, tick timing.Tick, rate timing.Rate) []byte {
	tenths := uint64(float64(tick) * 10 / rate.Float())
	seconds := tenths / 10 % 60
	text = strconv.AppendUint(text, tenths/600, 10)
	return append(text, ':', byte('0'+seconds/10), byte('0'+seconds%10), '.', byte('0'+tenths%10))
}
