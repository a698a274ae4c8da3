package input

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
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
	_, err := b.Parse(text)
	return err
}

// Parse is [Bindings.UnmarshalText] for a file that a player may have edited. It
// also returns a warning for each line that can be read but is likely a mistake:
// one that names an action or axis which b lacks, or has a bare comma for a key.
func (b *Bindings) Parse(text []byte) (warnings []error, err error) {
	if len(text) > maxText {
		return nil, errTooLong
	}
	text, _, err = transform.Bytes(textunicode.BOMOverride(textunicode.UTF8.NewDecoder()), text)
	if err != nil {
		return nil, fmt.Errorf("bindings: %w", err)
	}
	p := parser{defaults: *b, bindings: b.Clone(), firstSet: map[string]int{}}
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))) {
		p.line++
		line, _, _ = strings.Cut(line, "#")
		if err := p.parse(strings.TrimSpace(line)); err != nil {
			return nil, fmt.Errorf("bindings: line %d: %w", p.line, err)
		}
	}
	*b = p.bindings
	return p.warnings, nil
}

type parser struct {
	defaults Bindings
	bindings Bindings
	warnings []error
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
		case len(words) == 2 && (words[0] == "action" || words[0] == "axis"):
			p.checkKnown(words[0], words[1])
			return cmp.Or(checkName(words[1]), p.bind(words[0], words[1], value))
		}
	}
	return fmt.Errorf(`%.40q is not "action NAME = CONTROLS", "axis NAME = CONTROLS / CONTROLS" or "deadzone = NUMBER"`, line)
}

func (p *parser) deadZone(value string) error {
	zone, err := strconv.ParseFloat(strings.Replace(value, ",", ".", 1), 32)
	if err != nil || !(zone >= 0 && float32(zone) <= maxDeadZone) {
		return fmt.Errorf("the dead zone %.20q is not a number from 0 to %v", value, maxDeadZone)
	}
	p.bindings.DeadZone = float32(zone)
	if zone == 0 {
		p.bindings.DeadZone = -1
	}
	return nil
}

// bind sets the controls of an action or an axis.
func (p *parser) bind(kind, name, value string) (err error) {
	if kind == "action" {
		p.bindings.Actions[name], err = p.controls(value)
		return err
	}
	left, right, ok := strings.Cut(value, "/")
	if !ok {
		return fmt.Errorf("axis %.80q needs a / between its negative and positive controls", name)
	}
	negative, errNegative := p.controls(left)
	positive, errPositive := p.controls(right)
	p.bindings.Axes[name] = Axis{negative, positive}
	return cmp.Or(errNegative, errPositive)
}

func (p *parser) controls(list string) (controls []platform.Control, err error) {
	for word := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		var c platform.Control
		if err := c.UnmarshalText([]byte(word)); err != nil {
			return nil, err
		}
		controls = append(controls, c)
	}
	// Commas separate controls, so one with no control before it was meant as a key.
	parts := strings.Split(list, ",")
	if slices.ContainsFunc(parts[:len(parts)-1], func(part string) bool { return strings.TrimSpace(part) == "" }) {
		p.warn(`a bare "," binds nothing: the key's name is Comma`)
	}
	return controls, nil
}

// checkKnown warns of an action or axis that the game does not have.
func (p *parser) checkKnown(kind, name string) {
	_, isAction := p.defaults.Actions[name]
	_, isAxis := p.defaults.Axes[name]
	switch {
	case kind == "action" && isAction, kind == "axis" && isAxis:
	case isAction:
		p.warn(fmt.Sprintf("%q is an action and not an axis, so the line does nothing", name))
	case isAxis:
		p.warn(fmt.Sprintf("%q is an axis and not an action, so the line does nothing", name))
	default:
		p.warn(fmt.Sprintf("the game has no %s named %q, so the line does nothing", kind, name))
	}
}

func (p *parser) warn(mistake string) {
	p.warnings = append(p.warnings, fmt.Errorf("bindings: line %d: %s", p.line, mistake))
}
