package gate

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

// A Gate feeds events to the frame's view and, while it is open, queues them for
// the steps'. Each view gathers them until it settles, so an edge reaches exactly
// one frame and one step, however the two interleave.
type Gate struct {
	Frame, Step View
	// DeadZone is the share of a stick's or trigger's travel that reads as 0.
	DeadZone float32
	// Counter describes the clock of the events' times.
	Counter timing.Counter

	open bool
	raw  [numControls]float32 // sticks before the dead zone, and the wheel's part notches

	event     platform.Event   // the one being fed
	typingKey platform.Control // the key that the one before it pressed or repeated, or 0

	queue     []change // from the last poll, and not yet in the steps' view
	polled    timing.Reading
	unshared  time.Duration               // the time before the poll that no step has stood for yet
	pressedAt [numControls]timing.Reading // of each first press in the steps' view

	withheld     [numControls]bool  // held since a press that was consumed
	consumed     []platform.Control // by the Update hook that is running
	consumedText bool
}

// Open lets events reach the steps. On opening, the steps catch up with what is
// held now. They see the release of what they last saw held, but a press only
// if presses is set: the key that closed a pause menu must not also jump.
func (g *Gate) Open(presses bool) {
	if g.open {
		return
	}
	g.open = true
	frame, step := &g.Frame.in, &g.Step.in
	for c := range platform.Control(numControls) {
		now := frame.Cell(c)
		if g.withheld[c] {
			now = Cell{}
		}
		if now.Held && !presses && !step.Cell(c).Held {
			step.Edit(c).Held = true
		}
		if !Relative(c) {
			g.Step.set(c, now.Value, now.Held)
		}
	}
	step.Pads, step.Cursor, step.Size = frame.Pads, frame.Cursor, frame.Size
}

// Resume opens the gate to steps that have had their input from elsewhere, and were
// left with held. They go on with this machine's bindings.
func (g *Gate) Resume(held *Input) {
	held.Bindings = g.Step.in.Bindings
	g.Step.in.Set(held)
	g.Open(false)
}

// Shut keeps events from the steps.
func (g *Gate) Shut() { g.open = false }

// Locate sets the size of the screen and the pointer's place on it.
func (g *Gate) Locate(size, cursor mgl32.Vec2) {
	g.Frame.in.Size = size
	if g.open {
		g.Step.in.Size = size
	}
	g.Point(cursor, 0)
	if len(g.queue) == 1 { // Nothing is ahead of it, and the first Start hooks must see it.
		g.Flush()
	}
}

// Point says where on the screen the pointer was at some time, or at none if at is 0.
func (g *Gate) Point(cursor mgl32.Vec2, at timing.Reading) {
	g.event = platform.Event{At: at}
	g.emit(change{Kind: platform.EventCursor, Vec: cursor})
}

// Feed takes one event. It ignores cursor positions, which come through Point and
// Locate, and any event that makes no sense. It reports false for a dropped file
// that there is no room for.
func (g *Gate) Feed(e platform.Event) bool {
	e.Control = sameKey(e.Control)
	g.event = e
	typingKey, isKey := g.typingKey, e.Control.Device() == platform.DeviceKeyboard
	switch g.typingKey = 0; e.Kind {
	case platform.EventControl:
		if e.Control.Valid() && !Relative(e.Control) && finite(e.Value) {
			g.control(e.Control, mgl32.Clamp(e.Value, 0, 1))
		}
		if isKey && g.isHeld(e.Control) {
			g.typingKey = e.Control
		}
	case platform.EventRepeat:
		if isKey && g.isHeld(e.Control) {
			g.emit(change(e))
			g.typingKey = e.Control
		}
	case platform.EventText:
		// A window gives a key's character straight after its press or repeat.
		g.emit(change{Kind: e.Kind, Rune: e.Rune, Control: typingKey})
	case platform.EventMotion:
		g.move(platform.MotionLeft, platform.MotionRight, e.Vec[0])
		g.move(platform.MotionUp, platform.MotionDown, e.Vec[1])
	case platform.EventWheel:
		g.move(platform.WheelLeft, platform.WheelRight, e.Vec[0])
		g.move(platform.WheelDown, platform.WheelUp, e.Vec[1])
	case platform.EventConnect, platform.EventDisconnect:
		if e.Pad >= 1 && e.Pad <= platform.MaxPads {
			g.plug(e.Pad, e.Kind == platform.EventConnect)
		}
	case platform.EventBlur:
		g.release(0, numControls-1)
	case platform.EventDrop:
		if !g.Frame.in.hasRoomFor(e.Path) {
			return false
		}
		g.emit(change{Kind: e.Kind, Path: e.Path})
	}
	return true
}

func (g *Gate) isHeld(c platform.Control) bool { return g.Frame.in.Cell(c).Held }

func finite(x float32) bool { return !math.IsNaN(float64(x)) && !math.IsInf(float64(x), 0) }

func (g *Gate) control(c platform.Control, value float32) {
	if c >= platform.PadA && c.Pad() == 0 {
		c = c.On(1)
	}
	switch part := c.On(0); {
	case part >= platform.PadLeftStickLeft:
		g.raw[c] = value
		g.stick(c - (part-platform.PadLeftStickLeft)%4)
	case part >= platform.PadLeftTrigger:
		g.set(c, g.beyondDeadZone(value))
	default:
		g.set(c, value)
	}
}

// stick sets the four directions that start at left. The dead zone is round, so
// it keeps the stick's angle, where one for each axis would snap to the axes.
func (g *Gate) stick(left platform.Control) {
	x, y := g.raw[left+1]-g.raw[left], g.raw[left+3]-g.raw[left+2]
	var gain float32
	if tilt := (mgl32.Vec2{x, y}).Len(); tilt > 0 {
		gain = g.beyondDeadZone(tilt) / tilt
	}
	for i, value := range [4]float32{-x, x, -y, y} {
		g.set(left+platform.Control(i), max(value*gain, 0))
	}
}

// beyondDeadZone stretches the travel outside the dead zone to run from 0 to 1.
func (g *Gate) beyondDeadZone(travel float32) float32 {
	return mgl32.Clamp((travel-g.DeadZone)/(1-g.DeadZone), 0, 1)
}

func (g *Gate) set(c platform.Control, value float32) {
	if value = FromLevel(Level(value)); value != g.Frame.in.Cell(c).Value {
		g.emit(change{Kind: platform.EventControl, Control: c, Value: value})
	}
}

// maxMove keeps a nonsensical event from overflowing a count of notches.
const maxMove = 1 << 20

// move adds movement along one axis. Each whole notch of the wheel is also a
// press and a release, so that the wheel can be bound to an action.
func (g *Gate) move(negative, positive platform.Control, by float32) {
	if by == 0 || !finite(by) {
		return
	}
	c := positive
	if by < 0 {
		c, by = negative, -by
	}
	by = min(by, maxMove)
	g.emit(change{Kind: platform.EventMotion, Control: c, Value: by})
	if c <= platform.WheelDown {
		notches := float32(uint32(g.raw[c] + by))
		g.raw[c] = g.raw[c] + by - notches
		g.emit(change{Kind: platform.EventWheel, Control: c, Value: notches})
	}
}

func (g *Gate) plug(pad platform.Pad, in bool) {
	pads := g.Frame.in.Pads | 1<<(pad-1)
	if !in {
		pads &^= 1 << (pad - 1)
		g.release(platform.PadA.On(pad), platform.PadRightStickDown.On(pad))
	}
	g.Frame.in.Pads = pads
	if g.open {
		g.Step.in.Pads = pads
	}
}

func (g *Gate) release(first, last platform.Control) {
	for c := first; c <= last; c++ {
		if !Relative(c) {
			g.raw[c] = 0
			g.set(c, 0)
		}
	}
}
