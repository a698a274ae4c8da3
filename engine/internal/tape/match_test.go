package tape

import (
	"bytes"
	"errors"
	"testing"
)

func TestAMatchThatMakesNoSenseIsDamage(t *testing.T) {
	stream := func(records ...byte) []byte {
		header := []byte{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 60, 1, 0}
		return seal(append(append(header, records...), byte(tagStep)))
	}
	const step, match, player = byte(tagStep), byte(tagMatch), byte(tagPlayer)
	begun := func(records ...byte) []byte {
		return stream(append([]byte{step, match, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 'a'}, records...)...)
	}
	if _, err := readAll(bytes.NewReader(begun(player, 1, 2, 1, 3))); err != nil {
		t.Fatalf("a sound match gives %v", err)
	}
	for name, file := range map[string][]byte{
		"before the start": stream(match, 0),
		"five players":     stream(step, match, 1, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
		"no players":       stream(step, match, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
		"too many names":   stream(step, match, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 20, 20),
		"no match":         stream(step, player, 0, 1, 0),
		"a third player":   begun(player, 2, 1, 0),
		"half an input":    begun(player, 1, 1, 1),
	} {
		if _, err := readAll(bytes.NewReader(file)); !errors.Is(err, ErrDamaged) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}
