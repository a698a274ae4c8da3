package footage_test

import (
	"encoding/hex"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/isotick/isotick/engine/app/internal/footage"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var picture = image.NewGray(image.Rect(0, 0, 2, 2))

func TestSoundIsWholeBeforeClose(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "[take 1]")
	w, err := footage.Create(dir, 48000)
	check(t, err)
	check(t, w.Add(picture, [][2]float32{{0.5, -1}}))
	check(t, w.Add(picture, [][2]float32{{7, -7}}))
	sound, err := os.ReadFile(filepath.Join(dir, "sound.wav"))
	check(t, err)
	const want = "524946462c00000057415645" + "666d7420100000000100020080bb000000ee020004001000" + "6461746108000000" + "00400180ff7f0180"
	if got := hex.EncodeToString(sound); got != want {
		t.Errorf("the file is\n%s, want\n%s", got, want)
	}
	check(t, w.Close())
	if files, _ := os.ReadDir(dir); len(files) != 3 || files[1].Name() != "frame-000001.png" {
		t.Errorf("the files are %v", files)
	}
}

func TestNothingIsOverwritten(t *testing.T) {
	for _, name := range []string{"sound.wav", "frame-000900.png"} {
		dir := t.TempDir()
		check(t, os.WriteFile(filepath.Join(dir, name), []byte("keep me"), 0o600))
		if _, err := footage.Create(dir, 48000); err == nil || !strings.Contains(err.Error(), name+" exists") {
			t.Errorf("a folder with %s gave %v", name, err)
		}
	}

	dir := t.TempDir()
	w, err := footage.Create(dir, 48000)
	check(t, err)
	late := filepath.Join(dir, "frame-000000.png")
	check(t, os.WriteFile(late, []byte("keep me"), 0o600))
	check(t, w.Add(picture, nil))
	err = w.Close()
	if kept, _ := os.ReadFile(late); err == nil || !strings.Contains(err.Error(), "incomplete") || string(kept) != "keep me" {
		t.Errorf("a file that came during the export gave %v, and holds %q", err, kept)
	}
}

func TestNoFramesLeaveNothing(t *testing.T) {
	parent := t.TempDir()
	for _, dir := range []string{parent, filepath.Join(parent, "new")} {
		w, err := footage.Create(dir, 48000)
		check(t, err)
		check(t, w.Close())
		if files, err := os.ReadDir(parent); err != nil || len(files) != 0 {
			t.Errorf("the files are %v, %v", files, err)
		}
	}
}
