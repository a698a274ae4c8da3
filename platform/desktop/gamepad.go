package desktop

import (
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/isotick/isotick/platform"
)

// gamepad is a reading in GLFW's order. Every axis runs from -1 to 1.
type gamepad struct {
	buttons [15]bool
	axes    [6]float32
}

// padValues holds each control's value, indexed from platform.PadA.
type padValues [platform.PadRightStickDown - platform.PadA + 1]float32

func (g gamepad) values() (v padValues) {
	for i, down := range g.buttons {
		if down {
			v[i] = 1
		}
	}
	v[platform.PadLeftTrigger-platform.PadA] = (g.axes[glfw.AxisLeftTrigger] + 1) / 2
	v[platform.PadRightTrigger-platform.PadA] = (g.axes[glfw.AxisRightTrigger] + 1) / 2
	sticks := v[platform.PadLeftStickLeft-platform.PadA:]
	for i, value := range g.axes[:glfw.AxisRightY+1] {
		sticks[2*i], sticks[2*i+1] = max(-value, 0), max(value, 0)
	}
	return v
}

// pads turns readings of GLFW's joystick slots into events.
type pads struct {
	read     func(slot int) (gamepad, bool)
	mappings []mapping // the game's, then the player's
	scanned  bool      // false after anything was plugged in: only then are empty slots read
	slots    [platform.MaxPads]struct {
		pad      platform.Pad // zero if the slot holds no gamepad
		last     padValues
		triggers [2]bool // each has been seen to work
	}
	taken [platform.MaxPads + 1]bool
}

// poll appends what has changed. A window without focus hears only of plugging.
func (p *pads) poll(events []platform.Event, focused bool) []platform.Event {
	for i := range p.slots {
		slot := &p.slots[i]
		if slot.pad == 0 && p.scanned {
			continue
		}
		reading, present := p.read(i)
		switch {
		case !present && slot.pad != 0:
			events = append(events, platform.Event{Kind: platform.EventDisconnect, Pad: slot.pad})
			p.taken[slot.pad], slot.pad, slot.last, slot.triggers = false, 0, padValues{}, [2]bool{}
		case present && slot.pad == 0:
			for slot.pad = 1; p.taken[slot.pad]; {
				slot.pad++
			}
			p.taken[slot.pad] = true
			events = append(events, platform.Event{Kind: platform.EventConnect, Pad: slot.pad})
		}
		if !present || !focused {
			continue
		}
		// GLFW gives 0, which is half way, for a trigger that its mapping lacks.
		for j := range slot.triggers {
			axis := &reading.axes[int(glfw.AxisLeftTrigger)+j]
			if slot.triggers[j] = slot.triggers[j] || *axis != 0; !slot.triggers[j] {
				*axis = -1
			}
		}
		for j, value := range reading.values() {
			if value != slot.last[j] {
				slot.last[j] = value
				control := (platform.PadA + platform.Control(j)).On(slot.pad)
				events = append(events, platform.Event{Kind: platform.EventControl, Control: control, Value: value})
			}
		}
	}
	p.scanned = true
	return events
}

// blur forgets what was reported, since losing focus released it all.
func (p *pads) blur() {
	for i := range p.slots {
		p.slots[i].last = padValues{}
	}
}
