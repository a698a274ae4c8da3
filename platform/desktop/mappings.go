package desktop

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// mappingsVariable is where Steam and players put mappings for SDL's games.
const mappingsVariable = "SDL_GAMECONTROLLERCONFIG"

// mapping is a line of SDL's format, which gives a gamepad the Xbox layout.
type mapping struct{ id, name, pairs string }

// applyMappings reads the game's mappings and then the player's, which replace
// any for the same gamepad.
func (w *Window) applyMappings() {
	w.pads.mappings = nil
	for _, source := range [...]struct{ name, text string }{
		{"GamepadMappings", w.settings.GamepadMappings},
		{mappingsVariable, os.Getenv(mappingsVariable)},
	} {
		usable, badLines := cleanMappings(source.text)
		if len(badLines) > 0 {
			w.warn("%s: ignoring %d of its lines, first line %d: a mapping is an id of 32 hex digits, a name and pairs such as a:b0, with commas between, in under %d bytes",
				source.name, len(badLines), badLines[0], maxMapping)
		}
		w.pads.mappings = append(w.pads.mappings, usable...)
	}
	w.pads.scanned = false
}

// GLFW's limits, in bytes.
const (
	maxMapping     = 1022
	maxMappingName = 127
)

// cleanMappings returns the lines of text in the form that GLFW needs, and the
// numbers of those that are not mappings. Given one of those, GLFW would make
// the next call panic.
func cleanMappings(text string) (usable []mapping, badLines []int) {
	if text == "" {
		return nil, nil
	}
	form := regexp.MustCompile(`^([[:xdigit:]]{32}),([^,[:cntrl:]]*),([^[:cntrl:]]*:[^[:cntrl:]]*)$`)
	// SDL has three names that stand for whole families of gamepads.
	ignored := regexp.MustCompile(`^($|#|(xinput|hidapi|default),)`)
	for i, line := range strings.Split(strings.TrimPrefix(text, "\uFEFF"), "\n") {
		line = strings.TrimSpace(line)
		if ignored.MatchString(line) {
			continue
		}
		parts := form.FindStringSubmatch(line)
		if parts == nil || len(line) >= maxMapping {
			badLines = append(badLines, i+1)
			continue
		}
		id, name := strings.ToLower(parts[1]), parts[2]
		// An id that starts with the number of a bus may go on with a checksum of the
		// name, where GLFW has zeros. Others, such as XInput's, use those digits otherwise.
		if id[2:4] == "00" && !strings.HasSuffix(id, oldWindowsEnding) {
			id = id[:4] + "0000" + id[8:]
		}
		usable = append(usable, mapping{id, name[:min(len(name), maxMappingName)], parts[3]})
	}
	return usable, badLines
}

// oldWindowsEnding spells "PIDVID".
const oldWindowsEnding = "504944564944"

// isFor reports whether m has a device's id, or one of the older forms of it that
// GLFW converts.
func (m mapping) isFor(id string) bool {
	const zeros = "000000000000"
	vendor, product := id[8:12], id[16:20]
	return m.id == id || m.id == vendor+product+zeros+oldWindowsEnding || m.id == vendor+zeros+product+zeros
}

// fittedTo returns m's line without the pairs for which GLFW would reject all of
// it: those that move half of an axis, as +rightx:b2 does, and those that read
// something that the device lacks.
func (m mapping) fittedTo(buttons, axes, hats int) string {
	counts, source := map[string]int{"b": buttons, "a": axes, "h": hats}, regexp.MustCompile(`^[^:]*:[+-]?([abh])(\d+)`)
	pairs := slices.DeleteFunc(strings.Split(m.pairs, ","), func(pair string) bool {
		if found := source.FindStringSubmatch(pair); found != nil {
			if index, err := strconv.Atoi(found[2]); err != nil || index >= counts[found[1]] {
				return true
			}
		}
		return strings.HasPrefix(pair, "+") || strings.HasPrefix(pair, "-")
	})
	// The last comma keeps GLFW from reading past a pair that is cut short.
	return m.id + "," + m.name + "," + strings.Join(pairs, ",") + ",\n"
}

// mapPads gives GLFW the mappings for the devices that are plugged in, and names
// each one that has buttons but that no game will hear.
func (w *Window) mapPads() {
	for stick := glfw.Joystick1; stick <= glfw.JoystickLast; stick++ {
		id := stick.GetGUID()
		if id == "" { // the slot is empty
			continue
		}
		hats := len(stick.GetHats())
		buttons := len(stick.GetButtons()) - 4*hats // GLFW also lists each hat as four buttons
		for _, m := range w.pads.mappings {
			if m.isFor(id) {
				glfw.UpdateGamepadMappings(m.fittedTo(buttons, len(stick.GetAxes()), hats))
			}
		}
		if !stick.IsGamepad() && buttons+hats > 0 {
			w.warn("the gamepad %q, with id %s, has no mapping that fits it and is ignored: put one in %s, or in the game's GamepadMappings",
				stick.GetName(), id, mappingsVariable)
		}
	}
}
