package savefile

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/isotick/isotick/timing"
)

func TestNoDamageGoesUnnoticed(t *testing.T) {
	game := Game{"game", timing.Hz(60), 3}
	file := Seal(game, Save{Note: []byte("a note"), Payload: []byte("the payload\n\xff")})
	if save, err := Open(game, file); err != nil || string(save.Payload) != "the payload\n\xff" || string(save.Note) != "a note" || save.Version != 3 {
		t.Fatalf("got %+v, %v", save, err)
	}
	for i := range file {
		if _, err := Open(game, file[:i]); err == nil {
			t.Errorf("the first %d bytes open", i)
		}
		for bit := range 8 {
			flipped := slices.Clone(file)
			flipped[i] ^= 1 << bit
			if _, err := Open(game, flipped); err == nil {
				t.Errorf("it opens with bit %d of byte %d flipped", bit, i)
			}
		}
	}
	for how, mangled := range map[string][]byte{
		"with a byte order mark": append([]byte("\ufeff"), file...),
		"as UTF-8":               bytes.ToValidUTF8(file, []byte("\ufffd")),
		"with Windows line ends": bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n")),
		"with Unix line ends":    bytes.ReplaceAll(file, []byte("\r\n"), []byte("\n")),
	} {
		if _, err := Open(game, mangled); err == nil || !strings.Contains(err.Error(), "saved as text") {
			t.Errorf("%s: got %v", how, err)
		}
	}
}
