package gate

import (
	"slices"

	"github.com/isotick/isotick/platform"
)

// SameKey returns KeyWorld1 for KeyWorld2, and any other control as it is. The two
// are one key, the extra one of an ISO keyboard, which systems number differently.
func SameKey(c platform.Control) platform.Control {
	if c == platform.KeyWorld2 {
		return platform.KeyWorld1
	}
	return c
}

// KeepISOKeysApart makes KeyWorld1 and KeyWorld2 two keys, as they are in recordings of version 1.
func (v *View) KeepISOKeysApart() { v.twoISOKeys = true }

// keyOf returns the control under which the view keeps c.
func (v *View) keyOf(c platform.Control) platform.Control {
	if v.twoISOKeys {
		return c
	}
	return SameKey(c)
}

// EachKeyOnce returns a copy of a binding's controls that does not have the ISO key
// under both of its names, which would count each press twice.
func (v *View) EachKeyOnce(controls []platform.Control) []platform.Control {
	return slices.DeleteFunc(slices.Clone(controls), func(c platform.Control) bool {
		return v.keyOf(c) != c && slices.Contains(controls, v.keyOf(c))
	})
}

// modifiersOf returns the modifiers that go with the event being fed, which is of
// the control c. If the window gave none, they are the modifier keys that are
// held. A modifier key does not modify itself.
func (g *Gate) modifiersOf(c platform.Control) platform.Modifiers {
	var held, own platform.Modifiers
	for _, m := range [...]struct {
		modifier    platform.Modifiers
		left, right platform.Control
	}{
		{platform.ModShift, platform.KeyLeftShift, platform.KeyRightShift},
		{platform.ModControl, platform.KeyLeftControl, platform.KeyRightControl},
		{platform.ModAlt, platform.KeyLeftAlt, platform.KeyRightAlt},
		{platform.ModSuper, platform.KeyLeftSuper, platform.KeyRightSuper},
	} {
		if g.Frame.cells[m.left].Held || g.Frame.cells[m.right].Held {
			held |= m.modifier
		}
		if c == m.left || c == m.right {
			own = m.modifier
		}
	}
	if g.event.Modifiers != 0 {
		held = g.event.Modifiers & AllModifiers
	}
	return held &^ own
}

// AllModifiers has every modifier that a recording can hold.
const AllModifiers = platform.ModShift | platform.ModControl | platform.ModAlt | platform.ModSuper
