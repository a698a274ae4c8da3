package desktop

import (
	"os"
	"regexp"
	"strings"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// mappingsVariable is where Steam and players put mappings for SDL's games.
const mappingsVariable = "SDL_GAMECONTROLLERCONFIG"

// applyMappings gives GLFW the game's mappings and then the player's, which
// replace any for the same gamepad.
func (w *Window) applyMappings() {
	for _, source := range [...]struct{ name, text string }{
		{"GamepadMappings", w.settings.GamepadMappings},
		{mappingsVariable, os.Getenv(mappingsVariable)},
	} {
		usable, badLines := cleanMappings(source.text)
		if len(badLines) > 0 {
			w.warn("%s: ignoring %d of its lines, first line %d: a mapping is an id of 32 hex digits, a name and pairs such as a:b0, with commas between, in under %d bytes",
				source.name, len(badLines), badLines[0], maxMapping)
		}
		glfw.UpdateGamepadMappings(usable)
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
func cleanMappings(text string) (usable string, badLines []int) {
	if text == "" {
		return "", nil
	}
	mapping := regexp.MustCompile(`^([[:xdigit:]]{32}),([^,[:cntrl:]]*),([^[:cntrl:]]*:[^[:cntrl:]]*)$`)
	// SDL has three names that stand for whole families of gamepads.
	ignored := regexp.MustCompile(`^($|#|(xinput|hidapi|default),)`)
	var out strings.Builder
	for i, line := range strings.Split(strings.TrimPrefix(text, "\uFEFF"), "\n") {
		line = strings.TrimSpace(line)
		if ignored.MatchString(line) {
			continue
		}
		parts := mapping.FindStringSubmatch(line)
		if parts == nil || len(line) >= maxMapping {
			badLines = append(badLines, i+1)
			continue
		}
		id, name, pairs := parts[1], parts[2], parts[3]
		// SDL now puts a checksum of the name in an id's second four digits, where
		// GLFW has zeros. Its oldest ids, which end in "PIDVID", use them otherwise.
		if !strings.HasSuffix(id, "504944564944") {
			id = id[:4] + "0000" + id[8:]
		}
		// The last comma keeps GLFW from reading past a pair that is cut short.
		out.WriteString(id + "," + name[:min(len(name), maxMappingName)] + "," + pairs + ",\n")
	}
	return out.String(), badLines
}

// warnOfUnmappedPads names each device that has buttons but that no game will hear.
func (w *Window) warnOfUnmappedPads() {
	for stick := glfw.Joystick1; stick <= glfw.JoystickLast; stick++ {
		if stick.Present() && !stick.IsGamepad() && len(stick.GetButtons()) > 0 {
			w.warn("the gamepad %q, with id %s, has no mapping that fits it and is ignored: put one in %s, or in the game's GamepadMappings",
				stick.GetName(), stick.GetGUID(), mappingsVariable)
		}
	}
}
