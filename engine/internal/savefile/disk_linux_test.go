package savefile

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/isotick/isotick/timing"
)

func filesIn(t *testing.T, folder string) (names []string) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestADiskThatFillsLeavesTheOldSave(t *testing.T) {
	folder := t.TempDir()
	files := Files{Game{"game", timing.Hz(60), 0}, folder}
	var usual syscall.Rlimit
	if err := errors.Join(files.Write("slot", Save{Payload: []byte("old")}), syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual)); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}); err != nil {
		t.Fatal(err)
	}
	full := files.Write("slot", Save{Payload: make([]byte, 2<<20)})
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	save, err := files.Read("slot")
	if !errors.Is(full, syscall.EFBIG) || string(save.Payload) != "old" || len(filesIn(t, folder)) != 1 {
		t.Errorf("the write gave %v, and left %q, %v, among %v", full, save.Payload, err, filesIn(t, folder))
	}
}

func TestASaveRemovesWhatAKilledOneLeft(t *testing.T) {
	folder := t.TempDir()
	for name, age := range map[string]time.Duration{"a.save.123.tmp": time.Hour, "a.save.456.tmp": 0, "a.save.mine.tmp": time.Hour, "b.save.1.tmp": time.Hour} {
		path, then := filepath.Join(folder, name), time.Now().Add(-age)
		if err := errors.Join(os.WriteFile(path, nil, 0o666), os.Chtimes(path, then, then)); err != nil {
			t.Fatal(err)
		}
	}
	if err := (Files{Folder: folder}).Write("a", Save{}); err != nil {
		t.Fatal(err)
	}
	if got := filesIn(t, folder); !slices.Equal(got, []string{"a.save", "a.save.456.tmp", "a.save.mine.tmp", "b.save.1.tmp"}) {
		t.Errorf("the folder has %v", got)
	}
}
