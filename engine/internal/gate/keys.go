package gate

import "github.com/isotick/isotick/platform"

// sameKey returns KeyWorld1 for KeyWorld2, and any other control as it is. The two
// are one key, the extra one of an ISO keyboard, which systems number differently.
func sameKey(c platform.Control) platform.Control {
	if c == platform.KeyWorld2 {
		return platform.KeyWorld1
	}
	return c
}

// KeepISOKeysApart makes KeyWorld1 and KeyWorld2 two keys, as they are in recordings of version 1.
func (v *View) KeepISOKeysApart() { v.twoISOKeys = true }

// MuteRepeats hides each key's auto-repeats until it is pressed again.
func (v *View) MuteRepeats() {
	for c := range platform.MouseLeft {
		v.muted[c] = true
	}
	for i := range v.in.Controls {
		if s := &v.in.Controls[i]; v.muted[s.Control] {
			s.Presses, s.Repeats = 0, 0 // The press belongs to the old scene too.
		}
	}
}

// modifiersOf returns the modifiers that go with the event being fed, which is of
// the control c. If the window gave none, they are the modifier keys that are
// held. A modifier key does not modify itself.
func (g *Gate) modifiersOf(c platform.Control) platform.Modifiers {
	held := g.event.Modifiers & AllModifiers
	for i := range g.Frame.in.Controls {
		if s := &g.Frame.in.Controls[i]; s.Held && g.event.Modifiers == 0 {
			held |= modifierOf(s.Control)
		}
	}
	return held &^ modifierOf(c)
}

// modifierOf returns the modifier that a key is, or 0.
func modifierOf(c platform.Control) platform.Modifiers {
	switch c {
	case platform.KeyLeftShift, platform.KeyRightShift:
		return platform.ModShift
	case platform.KeyLeftControl, platform.KeyRightControl:
		return platform.ModControl
	case platform.KeyLeftAlt, platform.KeyRightAlt:
		return platform.ModAlt
	case platform.KeyLeftSuper, platform.KeyRightSuper:
		return platform.ModSuper
	}
	return 0
}

// AllModifiers has every modifier that a recording can hold.
const AllModifiers = platform.ModShift | platform.ModControl | platform.ModAlt | platform.ModSuper
