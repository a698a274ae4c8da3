package platform

import (
	"fmt"
	"strconv"
	"strings"
)

// A Control is anything that a player can press or push in one direction: a
// key, a button, a trigger, or one way of a stick, a wheel or the mouse's
// motion. The zero value is no control.
//
// As text it is its constant's name, without "Key" for keys, and with "@" and
// the number for one particular gamepad: "Space", "MouseLeft", "PadA@2".
type Control uint16

// A Pad is a gamepad's number, from 1 to [MaxPads]. A gamepad takes the lowest
// free number when it is plugged in, and keeps it until it is unplugged.
type Pad uint8

// MaxPads is how many gamepads can be connected at once.
const MaxPads Pad = 16

// Gamepad controls come in blocks of padStride: first for any pad, then one
// block for each number.
const (
	firstPadControl = 256
	padStride       = 32
)

// On returns the gamepad control c on one particular pad, or on any pad if p is
// zero. Other controls are returned unchanged. It panics if p exceeds MaxPads.
func (c Control) On(p Pad) Control {
	if p > MaxPads {
		panic(fmt.Sprintf("platform: there is no gamepad %d: the last is %d", p, MaxPads))
	}
	if c < firstPadControl {
		return c
	}
	return firstPadControl + Control(p)*padStride + c%padStride
}

// Pad returns the particular gamepad that c is on, or zero.
func (c Control) Pad() Pad {
	if c < firstPadControl || !c.Valid() {
		return 0
	}
	return Pad((c - firstPadControl) / padStride)
}

// A Device is a kind of input device.
type Device uint8

// The devices. The zero Device is none.
const (
	DeviceKeyboard Device = iota + 1
	DeviceMouse
	DeviceGamepad
)

// Device returns the kind of device that c is part of.
func (c Control) Device() Device {
	switch {
	case !c.Valid():
		return 0
	case c < MouseLeft:
		return DeviceKeyboard
	case c < firstPadControl:
		return DeviceMouse
	}
	return DeviceGamepad
}

// Valid reports whether c names a control.
func (c Control) Valid() bool {
	if c >= firstPadControl+Control(MaxPads+1)*padStride {
		return false
	}
	c = c.On(0)
	return int(c) < len(controlNames) && controlNames[c] != ""
}

// String returns the control's name.
func (c Control) String() string {
	if !c.Valid() {
		return fmt.Sprintf("Control(%d)", uint16(c))
	}
	name := controlNames[c.On(0)]
	if pad := c.Pad(); pad != 0 {
		name += "@" + strconv.Itoa(int(pad))
	}
	return name
}

// MarshalText returns the control's name, or an error if it is not valid.
func (c Control) MarshalText() ([]byte, error) {
	if !c.Valid() {
		return nil, fmt.Errorf("%v is not a control", c)
	}
	return []byte(c.String()), nil
}

// UnmarshalText reads a control's name, in any letter case, with or without
// "Key" before the name of a key.
func (c *Control) UnmarshalText(text []byte) error {
	name, number, onPad := strings.Cut(string(text), "@")
	found := controlNamed(name)
	if found == 0 {
		return fmt.Errorf("unknown control %.40q: names look like Space, A, MouseLeft, WheelUp or PadA", text)
	}
	if onPad {
		pad, err := strconv.Atoi(number)
		if err != nil || pad < 1 || pad > int(MaxPads) || found < firstPadControl {
			return fmt.Errorf("control %.40q: @ goes between a gamepad control and a number from 1 to %d", text, MaxPads)
		}
		found = found.On(Pad(pad))
	}
	*c = found
	return nil
}

func controlNamed(name string) Control {
	for i, known := range controlNames {
		c := Control(i)
		if known != "" && (strings.EqualFold(name, known) || c < MouseLeft && strings.EqualFold(name, "Key"+known)) {
			return c
		}
	}
	return 0
}
