package input_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/platform"
)

// version1 must be read in every release.
const version1 = `isotick bindings 1
deadzone = 0.25
action fire = MouseLeft PadRightTrigger@2
action jump = Space PadA
action unbound =
axis move = A Left / D Right
axis zoom = / WheelUp
`

var saved = input.Bindings{
	DeadZone: 0.25,
	Actions: map[string][]platform.Control{
		"jump":    {platform.KeySpace, platform.PadA},
		"fire":    {platform.MouseLeft, platform.PadRightTrigger.On(2)},
		"unbound": nil,
	},
	Axes: map[string]input.Axis{
		"move": {Negative: []platform.Control{platform.KeyA, platform.KeyLeft}, Positive: []platform.Control{platform.KeyD, platform.KeyRight}},
		"zoom": {Positive: []platform.Control{platform.WheelUp}},
	},
}

func TestMarshal(t *testing.T) {
	if text, err := saved.MarshalText(); err != nil || string(text) != version1 {
		t.Errorf("got %v and\n%s", err, text)
	}
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(version1)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"as written":    version1,
		"BOM and CRLF":  "\ufeff" + strings.ReplaceAll(version1, "\n", "\r\n"),
		"CR":            strings.ReplaceAll(version1, "\n", "\r"),
		"UTF-16":        utf16,
		"lower case":    strings.ToLower(version1),
		"no first line": version1[strings.Index(version1, "\n"):],
		"edited":        strings.NewReplacer("0.25", "0,25", "\n", " # note\n\n\t", "Space ", "KeySpace,\u00a0", " = ", "=", "axis", "AXIS").Replace(version1),
	} {
		var b input.Bindings
		if err := b.UnmarshalText([]byte(text)); err != nil || !reflect.DeepEqual(b, saved) {
			t.Errorf("%s: got %+v, %v", name, b, err)
		}
	}
}

func TestBadTextNamesTheLineAndChangesNothing(t *testing.T) {
	for line, want := range map[string]string{
		"action duck = Spaec":      `unknown control "Spaec"`,
		"action duck = PadA@17":    "from 1 to 16",
		"action duck = Space@1":    "gamepad control",
		"action jump = W":          "already set on line 1",
		"action du/ck = W":         "letters, digits",
		"axis turn = A D":          "needs a /",
		"axis turn = A / S / D":    `unknown control "/"`,
		"deadzone = 1":             "from 0 to 0.9",
		"deadzone = NaN":           "from 0 to 0.9",
		"duck: Down":               "is not",
		"isotick bindings 2":       "update the game",
		strings.Repeat("#", 1<<20): "1 MiB",
	} {
		b := saved.Clone()
		err := fmt.Sprint(b.UnmarshalText([]byte("action jump = J\n" + line)))
		if !strings.Contains(err, want) || len(line) < 100 && !strings.Contains(err, "line 2") || !reflect.DeepEqual(b, saved) {
			t.Errorf("%.30q: the error is %q, or the bindings changed", line, err)
		}
	}
}

func FuzzBindingsRoundTrip(f *testing.F) {
	f.Add([]byte(version1))
	f.Add([]byte("deadzone = 0"))
	f.Add([]byte("deadzone = 0.9"))
	f.Fuzz(func(t *testing.T, text []byte) {
		var first, second input.Bindings
		if first.UnmarshalText(text) != nil {
			return
		}
		text, err := first.MarshalText()
		if err != nil || second.UnmarshalText(text) != nil || !reflect.DeepEqual(first, second) {
			t.Errorf("%+v became %q, %v, and then %+v", first, text, err, second)
		}
	})
}
