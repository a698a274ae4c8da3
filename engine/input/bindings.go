package input

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/isotick/isotick/platform"
)

// Bindings give names to controls. A game sets them in engine.Config, and
// changes them with engine.Update.Rebind. Recordings include them, so a replay
// does not depend on the viewer's own.
//
// A name is 1 to 64 letters, digits, dots, hyphens and underscores.
type Bindings struct {
	// Actions are read with [State.Action]. An action may have no controls.
	Actions map[string][]platform.Control
	// Axes are read with [State.Axis].
	Axes map[string]Axis
	// DeadZone is the share of a stick's or trigger's travel that reads as 0,
	// up to 0.9. Zero means 0.2, which hides the slack of a worn stick. A
	// negative value means none.
	DeadZone float32
}

// An Axis is two sets of controls that pull in opposite directions.
type Axis struct{ Negative, Positive []platform.Control }

const (
	maxDeadZone = 0.9
	maxName     = 64
)

// Clone returns a copy that shares nothing with b, and whose maps are not nil.
func (b Bindings) Clone() Bindings {
	clone := Bindings{map[string][]platform.Control{}, map[string]Axis{}, b.DeadZone}
	for name, controls := range b.Actions {
		clone.Actions[name] = slices.Clone(controls)
	}
	for name, axis := range b.Axes {
		clone.Axes[name] = Axis{slices.Clone(axis.Negative), slices.Clone(axis.Positive)}
	}
	return clone
}

// MarshalText returns the bindings as lines that a player can edit, or an error
// that says which name, control or dead zone is not valid:
//
//	isotick bindings 1
//	deadzone = 0.25
//	action jump = Space PadA
//	axis move = A Left / D Right
func (b Bindings) MarshalText() ([]byte, error) {
	text := fmt.Appendf(nil, "%s %d\n", signature, version)
	if !(b.DeadZone <= maxDeadZone) {
		return nil, fmt.Errorf("bindings: DeadZone is %v: it must be at most %v", b.DeadZone, maxDeadZone)
	}
	if b.DeadZone != 0 {
		text = fmt.Appendf(text, "deadzone = %v\n", max(b.DeadZone, 0))
	}
	var err error
	for _, name := range slices.Sorted(maps.Keys(b.Actions)) {
		if text, err = appendLine(text, "action", name, b.Actions[name]); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.Axes)) {
		if text, err = appendLine(text, "axis", name, b.Axes[name].Negative, b.Axes[name].Positive); err != nil {
			return nil, err
		}
	}
	if len(text) > maxText {
		return nil, errTooLong
	}
	return text, nil
}

func appendLine(text []byte, kind, name string, sides ...[]platform.Control) ([]byte, error) {
	if err := checkName(name); err != nil {
		return nil, fmt.Errorf("bindings: %w", err)
	}
	text = fmt.Appendf(text, "%s %s =", kind, name)
	for i, controls := range sides {
		if i > 0 {
			text = append(text, " /"...)
		}
		for _, c := range controls {
			word, err := c.MarshalText()
			if err != nil {
				return nil, fmt.Errorf("bindings: %s %q: %w", kind, name, err)
			}
			text = append(append(text, ' '), word...)
		}
	}
	return append(text, '\n'), nil
}

func checkName(name string) error {
	foreign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.", r)
	}
	if name == "" || utf8.RuneCountInString(name) > maxName || strings.ContainsFunc(name, foreign) {
		return fmt.Errorf("the name %.80q is not 1 to %d letters, digits, dots, hyphens and underscores", name, maxName)
	}
	return nil
}
