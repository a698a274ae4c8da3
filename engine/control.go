package engine

import (
	"cmp"

	"github.com/isotick/isotick/engine/internal/pace"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

// applied is what the window, the pacer and the governor were last told.
type applied struct {
	window  platform.Settings
	options pace.Options
	speed   timing.Speed
	paused  bool
	ever    bool
}

// debugKeys holds time control apart from the game's own, so that a game which
// sets its Settings at every frame does not undo it.
type debugKeys struct {
	paused bool
	slow   int // an index of slowdowns
}

var slowdowns = [...]int64{1, 2, 4, 10}

func (l *Loop) readDebugKeys() {
	pressed := func(c platform.Control) bool { return l.update.Input.Control(c).Pressed() }
	toggle := func(c platform.Control, on *bool) { *on = *on != pressed(c) }
	toggle(platform.KeyF3, &l.settings.Overlay)
	toggle(platform.KeyF6, &l.debug.paused)
	toggle(platform.KeyF11, &l.settings.Fullscreen)
	if step := l.update.Input.Control(platform.KeyF7); step.Pressed() || step.Repeats > 0 {
		l.debug.paused, l.stepOnce = true, true
	}
	if pressed(platform.KeyF8) {
		l.debug.slow = (l.debug.slow + 1) % len(slowdowns)
	}
}

// checkSettings returns what is wrong with the game's settings.
func (l *Loop) checkSettings() error {
	if err := l.settings.validate(); err != nil {
		return err
	}
	return l.setSpeed()
}

func (l *Loop) setSpeed() error {
	speed := cmp.Or(l.settings.Speed, timing.Speed{Num: 1, Den: 1})
	speed.Den *= slowdowns[l.debug.slow]
	if speed == l.applied.speed {
		return nil
	}
	l.applied.speed = speed
	return l.pacer.SetSpeed(speed)
}

// applySettings passes on whatever has changed.
func (l *Loop) applySettings() {
	if l.err != nil {
		return
	}
	s, a := &l.settings, &l.applied
	l.fail(l.setSpeed())

	away := s.Away != KeepRunning && l.state.Hidden() || s.Away == PauseUnfocused && !l.state.Focused
	if paused := s.Paused || l.debug.paused || away; paused != a.paused {
		a.paused = paused
		l.pacer.SetPaused(paused)
	}
	if window := s.window(l.config.Title); window != a.window || !a.ever {
		// Changing the video mode can take a second, which is not the game's.
		l.loaded = l.loaded || window.Fullscreen != a.window.Fullscreen
		a.window, a.ever = window, true
		l.fail(l.window.Apply(window))
	}
	options := pace.Options{Vsync: !s.NoVsync, Cadence: s.Cadence, LowLatency: s.LowLatency, Cap: s.FrameCap, Reported: l.state.Refresh}
	if options != a.options {
		a.options = options
		l.governor.Reset(options)
	}
}
