package playback

import (
	"context"
	"time"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

const (
	// viewerJump is how far F9 and F10 go.
	viewerJump = 10 * time.Second
	// timelineLinger is how long the timeline stays after the last key.
	timelineLinger = 3 * time.Second
)

// A Viewer moves about in a replay by the debug keys.
type Viewer struct {
	Replay *Replay

	move    int64         // the ticks that this frame's keys ask to move by
	asked   Move          // what else they ask for
	linger  time.Duration // for which the timeline is still to be shown
	refusal string        // why the last move could not be made
	last    timing.Tick   // of the recording; 0 until that is known
}

// Owns reports whether a key is the viewer's own. The game does not see those.
func (*Viewer) Owns(key platform.Control) bool {
	return key == platform.KeyF4 || key == platform.KeyF5 || key == platform.KeyF9 || key == platform.KeyF10
}

// Press takes a press or a repeat of any control.
func (v *Viewer) Press(key platform.Control) {
	jump := max(int64(viewerJump.Seconds()*v.Replay.tape.Header.StepRate.Float()+0.5), 1)
	switch key {
	case platform.KeyF4:
		v.asked.TakeControl = true
	case platform.KeyF5:
		v.move--
		v.asked.Pause = true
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

// A Move is what the viewer has done in a frame.
type Move struct {
	// Moved means that the frame is to show where a seek arrived, and run no steps.
	Moved bool
	// Slow means that the viewer has done work whose time is not to be played.
	Slow bool
	// Pause asks for the game to be paused, and TakeControl for it to go to the player.
	Pause, TakeControl bool
}

// Frame makes the move that the keys have asked for. The timeline fades by the time
// that has passed, which is 0 during a pause.
func (v *Viewer) Frame(passed time.Duration) (m Move) {
	if v.linger <= 0 {
		return m
	}
	p := v.Replay
	v.linger -= passed
	m, v.asked = v.asked, Move{}
	if v.last == 0 && p.MaySeek() {
		var err error
		v.last, err = p.tape.Length()
		p.run.Fail(err)
		m.Slow = true
	}
	if v.move == 0 || p.run.Ended() {
		return m
	}
	target := timing.Tick(max(int64(p.run.Ticks())+v.move, 0))
	if v.last > 0 && target >= v.last {
		// The last step would end the run and close the window.
		target, m.Pause = v.last-1, true
	}
	v.move, v.refusal, m.Moved, m.Slow = 0, "", true, true
	if err := p.Seek(context.Background(), target); err != nil {
		v.refusal = err.Error()
	}
	return m
}

// Timeline returns the recording's last tick, or 0 if that is not known, and why the
// last move was refused, if it was. Visible is whether to draw the timeline now.
func (v *Viewer) Timeline() (last timing.Tick, refusal string, visible bool) {
	return v.last, v.refusal, v.linger > 0
}
