package gate

import (
	"slices"

	"github.com/isotick/isotick/platform"
)

// Consume keeps from the steps what a control did in this frame. A press stays
// withheld until its release. A hold that the steps already know of goes on. Call
// it between the poll and the steps.
func (g *Gate) Consume(c platform.Control) {
	c = sameKey(c)
	g.consume(func(s ControlState) bool { return s.is(c) })
}

// ConsumeDevice is Consume for all of a device's controls, and for the keyboard
// also for all text.
func (g *Gate) ConsumeDevice(d platform.Device) {
	g.consume(func(s ControlState) bool { return s.Control.Device() == d })
	if d == platform.DeviceKeyboard {
		g.queue = slices.DeleteFunc(g.queue, func(ch change) bool { return ch.Kind == platform.EventText })
		g.consumedText = true
	}
}

func (g *Gate) consume(matches func(ControlState) bool) {
	for _, s := range g.Frame.in.Controls {
		if c := s.Control; s.Changed && matches(s) {
			g.withheld[c] = g.withheld[c] || s.Held && s.Presses > 0
			g.consumed = append(g.consumed, c)
			g.unqueue(c)
		}
	}
}

// unqueue takes a control's presses, repeats, characters and movement out of the queue.
func (g *Gate) unqueue(c platform.Control) {
	heldFromBefore := g.Step.in.Cell(c).Held
	kept := g.queue[:0]
	for _, ch := range g.queue {
		if ch.Control == c {
			if ch.Kind != platform.EventControl {
				continue
			}
			heldFromBefore = heldFromBefore && ch.Value >= releaseLevel
			if !heldFromBefore { // This also covers a stick that is tilted too little to be held.
				ch.Value = 0
			}
		}
		kept = append(kept, ch)
	}
	g.queue = kept
}

// HideConsumed hides the presses that have been consumed from the rest of the
// frame too. Call it after each Update hook.
func (g *Gate) HideConsumed() {
	in := &g.Frame.in
	for _, c := range g.consumed {
		if cell := in.Edit(c); Relative(c) {
			*cell = Cell{}
		} else {
			*cell = Cell{Value: cell.Value, Held: cell.Held, Releases: cell.Releases}
		}
	}
	if g.consumedText {
		in.Text, in.Edits = in.Text[:0], in.Edits[:0]
	}
	g.consumed, g.consumedText = g.consumed[:0], false
}
