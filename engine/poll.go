package engine

import (
	"fmt"

	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/platform"
)

const defaultDeadZone = 0.2

// poll brings everything from the window through the gate.
func (l *Loop) poll(options platform.Poll) {
	if l.applied.paused || l.playback != nil {
		l.gate.Shut()
	} else {
		l.gate.Open(false)
	}
	l.gate.Frame.Settle()
	moved := false
	for _, e := range l.window.Poll(options) {
		if e.Kind == platform.EventCursor {
			l.cursor, moved = e.Vec, true
		}
		if !l.debugKey(e) {
			l.gate.Feed(e)
		}
	}
	if state := l.window.State(); moved || state != l.state {
		l.observe(state)
	}
}

// observe takes in the window's state, and where that puts the cursor.
func (l *Loop) observe(state platform.State) {
	if state.Refresh != l.state.Refresh {
		l.pacer.SetRefresh(state.Refresh)
	}
	if state != l.state {
		l.governor.Recheck()
	}
	l.state = state
	l.ended = l.ended || state.Closing
	if !state.Hidden() { // a game never sees a screen shrink to nothing
		l.viewport = l.config.Screen.Fit(state.Size, state.Framebuffer)
		l.gate.Locate(l.viewport.Size(), l.viewport.FromWindow(l.cursor))
	}
}

func (l *Loop) rebind(b input.Bindings) error {
	text, err := b.MarshalText()
	if err != nil {
		return err
	}
	b = b.Clone()
	l.config.Bindings = b
	if l.gate.DeadZone = max(b.DeadZone, 0); b.DeadZone == 0 {
		l.gate.DeadZone = defaultDeadZone
	}
	l.gate.Frame.SetNames(names(b))
	if l.playback == nil {
		l.bindSteps(b, text)
	}
	return nil
}

func (l *Loop) bindSteps(b input.Bindings, text []byte) {
	l.gate.Step.SetNames(names(b))
	if l.recording != nil {
		l.recording.bindings = text
	}
}

func names(b input.Bindings) gate.Names {
	n := gate.Names{Actions: map[string]gate.Binding{}, Axes: map[string]gate.Binding{}}
	for name, controls := range b.Actions {
		n.Actions[name] = gate.Binding{Positive: controls}
	}
	for name, axis := range b.Axes {
		n.Axes[name] = gate.Binding(axis)
	}
	return n
}

// checkNames blames the running system if it asked for a name that is not bound.
func (l *Loop) checkNames(v *gate.View) {
	if unknown := v.Unknown(); unknown != "" {
		l.blame(fmt.Errorf("the bindings have no %s", unknown))
	}
}
