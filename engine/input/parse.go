package input

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/isotick/isotick/platform"
)

const (
	signature = "isotick bindings"
	version   = 1
	maxText   = 1 << 20
)

var errTooLong = errors.New("bindings: the text is over the limit of 1 MiB")

// UnmarshalText reads the text that [Bindings.MarshalText] writes, over what b
// already holds: start from the game's defaults, and an action added since the
// player saved keeps its default. After an error, which names the line, b is
// unchanged.
//
// Blank lines and comments from # are ignored, commas may separate controls,
// and only names of actions and axes mind letter case. The text may be UTF-8,
// or UTF-16 with a byte order mark.
func (b *Bindings) UnmarshalText(text []byte) error {
	if len(text) > maxText {
		return errTooLong
	}
	text, _, err := transform.Bytes(textunicode.BOMOverride(textunicode.UTF8.NewDecoder()), text)
	if err != nil {
		return fmt.Errorf("bindings: %w", err)
	}
	p := parser{bindings: b.Clone(), firstSet: map[string]int{}}
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))) {
		p.line++
		line, _, _ = strings.Cut(line, "#")
		if err := p.parse(strings.TrimSpace(line)); err != nil {
			return fmt.Errorf("bindings: line %d: %w", p.line, err)
		}
	}
	*b = p.bindings
	return nil
}

type parser struct {
	bindings Bindings
	line     int
	firstSet map[string]int // the line on which each thing was set
}

func (p *parser) parse(line string) error {
	left, value, assigns := strings.Cut(line, "=")
	words := strings.Fields(left)
	if line == "" {
		return nil
	}
	if !assigns && len(words) == 3 && strings.EqualFold(words[0]+" "+words[1], signature) {
		if words[2] != strconv.Itoa(version) {
			return fmt.Errorf("the format is version %.20q, and this build reads version %d: update the game", words[2], version)
		}
		return nil
	}
	if assigns && len(words) > 0 {
		words[0] = strings.ToLower(words[0])
		what := strings.Join(words, " ")
		if first, again := p.firstSet[what]; again {
			return fmt.Errorf("%s was already set on line %d: keep one of the two", what, first)
		}
		p.firstSet[what] = p.line
		switch {
		case what == "deadzone":
			return p.deadZone(strings.TrimSpace(value))
		case len(words) == 2 && words[0] == "action":
			return p.action(words[1], value)
		case len(words) == 2 && words[0] == "axis":
			return p.axis(words[1], value)
		}
	}
	return fmt.Errorf(`%.40q is not "action NAME = CONTROLS", "axis NAME = CONTROLS / CONTROLS" or "deadzone = NUMBER"`, line)
}

func (p *parser) deadZone(value string) error {
	zone, err := strconv.ParseFloat(strings.Replace(value, ",", ".", 1), 32)
	if err != nil || !(zone >= 0 && float32(zone) <= maxDeadZone) {
		return fmt.Errorf("the dead zone %.20q is not a number from 0 to %v", value, maxDeadZone)
	}
	if p.bindings.DeadZone = float32(zone); zone == 0 {
		p.bindings.DeadZone = -1
	}
	return nil
}

func (p *parser) action(name, value string) (err error) {
	p.bindings.Actions[name], err = parseControls(value)
	return errors.Join(checkName(name), err)
}

func (p *parser) axis(name, value string) error {
	negative, positive, ok := strings.Cut(value, "/")
	if !ok {
		return fmt.Errorf("axis %.80q needs a / between its negative and positive controls", name)
	}
	var (
		axis Axis
		err  error
	)
	if axis.Negative, err = parseControls(negative); err != nil {
		return err
	}
	if axis.Positive, err = parseControls(positive); err != nil {
		return err
	}
	p.bindings.Axes[name] = axis
	return checkName(name)
}

func parseControls(list string) (controls []platform.Control, err error) {
	for word := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		var c platform.Control
		if err := c.UnmarshalText([]byte(word)); err != nil {
			return nil, err
		}
		controls = append(controls, c)
	}
	return controls, nil
}
