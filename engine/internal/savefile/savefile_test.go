package savefile

import (
	"bytes"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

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

func TestAFileThatIsHeldIsTriedForTwoSeconds(t *testing.T) {
	for _, c := range []struct {
		system         string
		err            error
		heldFor, waits time.Duration
		fails          bool
	}{
		{"windows", fs.ErrPermission, 1500 * time.Millisecond, 1500 * time.Millisecond, false},
		{"windows", &os.LinkError{Err: syscall.Errno(32)}, time.Hour, 2 * time.Second, true},
		{"windows", fs.ErrNotExist, time.Hour, 0, true},
		{"linux", fs.ErrPermission, time.Hour, 0, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			err := patientlyOn(c.system, func() error {
				if time.Since(began) < c.heldFor {
					return c.err
				}
				return nil
			})
			if time.Since(began) != c.waits || (err != nil) != c.fails {
				t.Errorf("%+v: got %v after %v", c, err, time.Since(began))
			}
		})
	}
}

func TestAnyTitleNamesAFolder(t *testing.T) {
	for _, c := range [][3]string{
		{"Up/Down", "linux", "Up_Down"}, {"Who? Me: 2", "windows", "Who_ Me_ 2"}, {"Öl 2", "windows", "Öl 2"}, {"..", "linux", "_.._"},
	} {
		if got := folderName(c[0], c[1]); got != c[2] {
			t.Errorf("%q on %s gives %q", c[0], c[1], got)
		}
	}
}
