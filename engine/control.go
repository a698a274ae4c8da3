package engine

import (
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

// debugKey acts on an event if it is a debug key's, and reports whether it is.
func (l *Loop) debugKey(e platform.Event) bool {
	if l.config.NoDebugKeys || e.Kind != platform.EventControl && e.Kind != platform.EventRepeat {
		return false
	}
	pressed := e.Kind == platform.EventControl && e.Value > 0
	switch e.Control {
	case platform.KeyF3:
		l.settings.Overlay = l.settings.Overlay != pressed
	case platform.KeyF6:
		l.debug.paused = l.debug.paused != pressed
	case platform.KeyF7:
		if pressed || e.Kind == platform.EventRepeat {
			l.debug.paused, l.stepOnce = true, true
		}
	case platform.KeyF8:
		if pressed {
			l.debug.slow = (l.debug.slow + 1) % len(slowdowns)
		}
	case platform.KeyF11:
		l.settings.Fullscreen = l.settings.Fullscreen != pressed
	default:
		return false
	}
	return true
}

// applySpeed multiplies the player's speed, the top scene's and the debug key's.
func (l *Loop) applySpeed() {
	speed := timing.Speed{Num: 1, Den: slowdowns[l.debug.slow]}
	for _, factor := range [...]timing.Speed{l.settings.Speed, l.scenes.speed()} {
		if factor != (timing.Speed{}) {
			speed.Num, speed.Den = speed.Num*factor.Num, speed.Den*factor.Den
		}
	}
	if speed.Float() > timing.MaxSpeed {
		speed = timing.Speed{Num: timing.MaxSpeed, Den: 1}
	}
	if speed == l.applied.speed || l.err != nil {
		return
	}
	l.applied.speed = speed
	l.fail(l.pacer.SetSpeed(speed))
}

// applySettings passes on whatever has changed.
func (l *Loop) applySettings() {
	if l.err != nil {
		return
	}
	s, a := &l.settings, &l.applied
	l.applySpeed()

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
	options := pace.Options{
		Vsync: !s.NoVsync, Cadence: s.Cadence, LowLatency: s.LowLatency, Cap: s.FrameCap,
		Reported: l.state.Refresh, Longest: l.config.longestFrame(),
	}
	if options != a.options {
		a.options = options
		l.governor.Reset(options)
	}
}
