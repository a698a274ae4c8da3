// Package input is how a game reads the keyboard, the mouse and gamepads.
//
// A step reads its [State] from engine.Tick, and per-frame code reads another
// from engine.Update. Each holds what happened since the last of its kind, so
// every press, release, character and movement reaches exactly one step and
// exactly one frame, however many steps a frame runs. Reading changes nothing:
// two systems in one step see the same. Per-frame code can keep a press from the
// steps with engine.Update.Consume.
//
// Ask for a physical control, such as platform.KeySpace, or better for an
// action or axis named in the game's [Bindings], which players can change.
package input

import (
	"time"
	"unicode/utf8"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/platform"
)

// State is the input of one step or one frame. It is valid only during the
// hook that was given it. The zero value has nothing pressed and no bindings.
//
// A window that loses the focus releases every control, and its gamepads are silent
// until it returns. Unplugging a gamepad releases its controls. Steps see nothing of
// the input during a pause: afterwards, what is still down is held, with no press. A
// new scene sees what is held, but not the press that led to it, nor the repeats and
// characters of a key that is held into it.
type State gate.View

func (s *State) view() *gate.View { return (*gate.View)(s) }
func (s *State) in() *gate.Input  { return s.view().Contents() }

// A Button is the state of a control or an action.
type Button struct {
	// Held is whether it is down now. A stick or trigger is down from half of
	// its travel. The wheel and mouse motion are never held.
	Held bool
	// Value is 0 or 1 for a key, and from 0 to 1 for a stick or trigger, after
	// the dead zone. For the wheel and mouse motion it is the distance moved.
	Value float32
	// Presses and Releases count edges. A quick tap is one of each, with Held
	// false, and so is a notch of the wheel.
	Presses, Releases int
	// Repeats counts a key's auto-repeats, which suit text fields and menus.
	// They are not presses, and a new scene gets none from a key held into it.
	Repeats int
	// Modifiers are those that were held at a press or a repeat, or while the
	// wheel turned, even if they have been let go since.
	Modifiers platform.Modifiers

	// Phase is how far into this step the first press happened, from 0 to 1. A
	// bullet that it fires has flown for 1-Phase of a step when this one ends.
	Phase float32
	// Age is the game time from the first press until this step starts to be seen,
	// which is when its sounds are due. It is in whole microseconds, and can be a
	// little below zero. A rhythm game judges a press by it.
	//
	// Phase and Age are 0 in per-frame code, and where the window gives no time,
	// as for gamepads.
	Age time.Duration
}

// Pressed reports whether it went down at least once.
func (b Button) Pressed() bool { return b.Presses > 0 }

// Released reports whether it came up at least once.
func (b Button) Released() bool { return b.Releases > 0 }

func button(c gate.Cell) Button {
	return Button{c.Held, c.Value, int(c.Presses), int(c.Releases), int(c.Repeats), c.Modifiers, c.Phase, c.Age}
}

// Control returns the state of a physical control.
func (s *State) Control(c platform.Control) Button { return button(s.view().Merge(gate.Everybody, c)) }

// Action returns the state of a named action: held if any of its controls is,
// with the largest of their values and all of their edges. Asking for a name
// that the bindings lack ends the run with an error.
func (s *State) Action(name string) Button { return button(s.view().Action(gate.Everybody, name)) }

// HasAction reports whether the bindings have an action. A replay uses the bindings
// that were recorded, so a game that gains an action asks this first, and its
// earlier recordings go on playing.
func (s *State) HasAction(name string) bool {
	_, ok := s.view().Bound().Actions[name]
	return ok
}

// Axis returns the value of a named axis: its positive side less its negative
// side. That is from -1 to 1, unless the wheel or mouse motion is bound to it.
// Asking for a name that the bindings lack ends the run with an error.
func (s *State) Axis(name string) float32 { return s.view().Axis(gate.Everybody, name) }

// AnyPressed returns a control that was pressed, if one was, for "press any
// key" and for rebinding. A gamepad's control names its pad; On(0) widens it to
// any pad.
func (s *State) AnyPressed() (platform.Control, bool) {
	for _, c := range s.in().Controls {
		if c.Presses > 0 {
			return c.Control, true
		}
	}
	return 0, false
}

// Cursor returns the pointer's position in screen units, the ones that the game
// draws in. It stays put while the cursor is captured.
func (s *State) Cursor() mgl32.Vec2 { return s.in().Cursor }

// Motion returns how far the mouse moved, with y down: in window units, or in
// the mouse's own counts while the cursor is captured.
func (s *State) Motion() mgl32.Vec2 {
	return mgl32.Vec2{s.net(platform.MotionLeft, platform.MotionRight), s.net(platform.MotionUp, platform.MotionDown)}
}

// Wheel returns how far the wheel turned, in notches, with y away from the user.
// A touchpad gives fractions.
func (s *State) Wheel() mgl32.Vec2 {
	return mgl32.Vec2{s.net(platform.WheelLeft, platform.WheelRight), s.net(platform.WheelDown, platform.WheelUp)}
}

func (s *State) net(negative, positive platform.Control) float32 {
	return s.in().Cell(positive).Value - s.in().Cell(negative).Value
}

// Text returns the characters typed, in the user's layout. The slice is reused.
func (s *State) Text() []rune { return s.in().Text }

// Edit returns a line of text with what was typed added to it, and each press or
// repeat of Backspace applied, in the order in which they came.
func (s *State) Edit(line string) string {
	for _, r := range s.in().Edits {
		if r == gate.Backspace {
			_, size := utf8.DecodeLastRuneInString(line)
			line = line[:len(line)-size]
		} else {
			line += string(r)
		}
	}
	return line
}

// Dropped returns the paths of the files and folders that were dropped on the
// window, up to 1 MiB of them. The slice is reused. A recording keeps the paths and not the files, so
// read a file in per-frame code, and send the steps what they need of it.
func (s *State) Dropped() []string { return s.in().Dropped }

// Connected reports whether a gamepad is plugged in.
func (s *State) Connected(pad platform.Pad) bool { return s.in().Pads.Has(pad) }
