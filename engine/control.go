package engine

import (
	"time"

	"github.com/isotick/isotick/engine/internal/playback"
	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/engine/internal/schedule"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

// controls holds what the game and the debug keys ask for, and passes it on to
// the window and the schedule.
type controls struct {
	window   platform.Window
	schedule *schedule.Schedule
	port     *plug.Port
	viewer   *playback.Viewer // nil if there is no recording to move about in

	wishes
	debugKeys bool
	slowdown  int // an index of slowdowns

	passedOn    wishes            // as apply last saw them
	applied     platform.Settings // what the window was last told
	everApplied bool
}

// wishes are all that decides how the window and the schedule are set, but for the speed.
type wishes struct {
	settings Settings
	title    string
	asked    placement
	online   bool
	// The debug keys' time control is kept apart from the game's own, so that a
	// game which sets its Settings at every frame does not undo it.
	debugPaused bool
}

var slowdowns = [...]int64{1, 2, 4, 10}

// hides reports whether an event is a debug key's, and so is kept from the game.
func (c *controls) hides(e platform.Event) bool {
	if !c.debugKeys || e.Kind != platform.EventControl && e.Kind != platform.EventRepeat {
		return false
	}
	switch e.Control {
	case platform.KeyF3, platform.KeyF6, platform.KeyF7, platform.KeyF8, platform.KeyF11:
		return true
	}
	return c.viewer != nil && c.viewer.Owns(e.Control)
}

// debugKey acts on an event, if it is a debug key's.
func (c *controls) debugKey(e platform.Event) {
	if !c.debugKeys {
		return
	}
	pressed, repeated := e.Kind == platform.EventControl && e.Value > 0, e.Kind == platform.EventRepeat
	if c.viewer != nil && (pressed || repeated) {
		c.viewer.Press(e.Control)
	}
	switch key := e.Control; {
	case key == platform.KeyF3 && pressed:
		c.settings.Overlay = !c.settings.Overlay
	case key == platform.KeyF6 && pressed:
		c.debugPaused = !c.debugPaused
	case key == platform.KeyF7 && (pressed || repeated):
		c.debugPaused = true
		c.schedule.StepOnce()
	case key == platform.KeyF8 && pressed:
		c.slowdown = (c.slowdown + 1) % len(slowdowns)
	case key == platform.KeyF11 && pressed:
		c.settings.Fullscreen = !c.settings.Fullscreen
	}
}

// moveViewer makes the move in a replay that the frame's keys have asked for.
func (c *controls) moveViewer(delta time.Duration) playback.Move {
	if c.viewer == nil {
		return playback.Move{}
	}
	if c.debugPaused {
		delta = 0
	}
	move := c.viewer.Frame(delta)
	c.debugPaused = c.debugPaused || move.Pause
	if move.Slow {
		c.schedule.Loaded()
	}
	return move
}

// applySpeed multiplies the player's speed, the top scene's and the debug key's.
// In an online match the peers' common pace takes the place of the player's choices.
func (c *controls) applySpeed(scene timing.Speed) error {
	slowdown, chosen := slowdowns[c.slowdown], c.settings.Speed
	if link := c.port.Policy().Link; link != nil {
		slowdown, chosen = 1, link.Speed
	}
	// The terms of a zero Speed count as 1.
	speed := timing.Speed{Num: max(chosen.Num, 1) * max(scene.Num, 1), Den: max(chosen.Den, 1) * max(scene.Den, 1) * slowdown}
	if speed.Num > timing.MaxSpeed*speed.Den {
		speed = timing.Speed{Num: timing.MaxSpeed, Den: 1}
	}
	return c.schedule.SetSpeed(speed)
}

// apply passes on the settings, with the top scene's speed.
func (c *controls) apply(scene timing.Speed) error {
	if err := c.applySpeed(scene); err != nil {
		return err
	}
	if c.online = c.port.Policy().Link != nil; c.wishes == c.passedOn && c.everApplied {
		return nil
	}
	s, paused := c.settings, c.settings.Paused || c.debugPaused
	if c.online { // One player cannot stop an online match.
		s.Away, paused = KeepRunning, false
	}
	c.schedule.Configure(schedule.Options{
		Paused: paused, PauseHidden: s.Away != KeepRunning, PauseUnfocused: s.Away == PauseUnfocused,
		Vsync: !s.NoVsync, Cadence: s.Cadence, LowLatency: s.LowLatency, Cap: s.FrameCap, NoReports: s.NoReports,
		KeepLoadTime: s.Away == KeepRunning,
	})
	return c.applyToWindow(s.window(c.title))
}

// applyToWindow passes on the window's settings, and any size or position.
func (c *controls) applyToWindow(wanted platform.Settings) error {
	asked := c.asked
	c.asked = placement{}
	c.passedOn = c.wishes
	// The placement goes both before new settings and after them. So a window is
	// centred at its new size, and neither a new monitor nor the old MinSize undoes it.
	if err := asked.send(c.window, wanted.MinSize); err != nil || wanted == c.applied && c.everApplied {
		return err
	}
	if wanted.Fullscreen != c.applied.Fullscreen || wanted.Borderless != c.applied.Borderless || wanted.Monitor != c.applied.Monitor {
		c.schedule.Loaded() // Changing the video mode can take a second.
	}
	c.applied, c.everApplied = wanted, true
	if err := c.window.Apply(wanted); err != nil {
		return err
	}
	return asked.send(c.window, wanted.MinSize)
}

// restoreDesktop leaves fullscreen and frees the cursor.
func (c *controls) restoreDesktop() error {
	s := c.applied
	if !s.Fullscreen && s.Cursor == platform.CursorVisible {
		return nil
	}
	s.Fullscreen, s.Cursor = false, platform.CursorVisible
	return c.window.Apply(s)
}
