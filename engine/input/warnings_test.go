package input_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/platform"
)

func TestParseWarnsOfLikelyMistakes(t *testing.T) {
	const comma = `bindings: line 2: a bare "," binds nothing: the key's name is Comma`
	for line, want := range map[string]string{
		"action jump = ,":          comma,
		"action jump = , Space":    comma,
		"action jump = A, ,":       comma,
		"axis move = , / Period":   comma,
		"action jmup = A":          `bindings: line 2: the game has no action named "jmup", so the line does nothing`,
		"action Jump = A":          `bindings: line 2: the game has no action named "Jump", so the line does nothing`,
		"axis mvoe = A / D":        `bindings: line 2: the game has no axis named "mvoe", so the line does nothing`,
		"action move = A":          `bindings: line 2: "move" is an axis and not an action, so the line does nothing`,
		"axis jump = A / D":        `bindings: line 2: "jump" is an action and not an axis, so the line does nothing`,
		"action jump =":            "<nil>",
		"action jump = A, Comma,":  "<nil>",
		"axis move = A , Left / D": "<nil>",
	} {
		b := input.Bindings{Actions: map[string][]platform.Control{"jump": {platform.KeySpace}}, Axes: map[string]input.Axis{"move": {}}}
		warnings, err := b.Parse([]byte("isotick bindings 1\n" + line))
		if got := fmt.Sprint(errors.Join(warnings...)); err != nil || got != want {
			t.Errorf("%q gave the warning %s and the error %v, want %s", line, got, err, want)
		}
	}
}
