package savefile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// ErrNoSave is the error of a read, when there is no such save.
var ErrNoSave = errors.New("there is no save of that name")

const (
	extension = ".save"
	// These two lie in the game's folder.
	previousFolder = "previous"
	unreadFolder   = "unread"
)

// Files says whose saves these are, and where they are kept.
type Files struct {
	Game Game
	// Folder is empty for the game's own among the user's settings.
	Folder string
}

// Dir returns the folder of the game's files. It may not exist yet.
func (f Files) Dir() (string, error) {
	if f.Folder != "" {
		return f.Folder, nil
	}
	if f.Game.Name == "" {
		return "", errors.New("the game has no name for its folder: set Config.Title, Config.Name or Config.SaveFolder")
	}
	home, err := os.UserConfigDir()
	return filepath.Join(home, folderName(f.Game.Name, runtime.GOOS)), err
}

// folderName changes a game's name only if a system would not take it for a folder's.
func folderName(game, system string) string {
	forbidden := "/\x00"
	if system == "windows" {
		forbidden += `\:*?"<>|`
	}
	for _, r := range forbidden {
		game = strings.ReplaceAll(game, string(r), "_")
	}
	if !isFileName(game) { // It is "..", or a device such as "con".
		return "_" + game + "_"
	}
	return game
}

func isFileName(name string) bool { return filepath.IsLocal(name) && filepath.Base(name) == name }

// Previous returns the name that Read takes for the save that the latest of a name replaced.
func Previous(name string) string { return previousFolder + "/" + name }

// path returns that of a save, in the game's folder or in one within it.
func (f Files) path(folder, name string) (string, error) {
	if !isFileName(name) {
		return "", errors.New("its name must be one that a file can have, with no folder")
	}
	dir, err := f.Dir()
	return filepath.Join(dir, folder, name+extension), err
}

// Read returns the save of a name.
func (f Files) Read(name string) (Save, error) {
	path, err := f.path("", name)
	if name, ok := strings.CutPrefix(name, Previous("")); ok {
		path, err = f.path(previousFolder, name)
	}
	if err != nil {
		return Save{}, err
	}
	// Opening a pipe would wait for ever, so the kind of file is checked first.
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Save{}, ErrNoSave
	case err != nil:
		return Save{}, err
	case !info.Mode().IsRegular():
		return Save{}, errNotAFile
	case info.Size() > int64(maxFile):
		return Save{}, errTooLarge
	}
	var content []byte
	if err := patiently(func() (err error) { content, err = os.ReadFile(path); return err }); err != nil {
		return Save{}, err
	}
	save, err := Open(f.Game, content)
	save.Time = cmp.Or(save.Time, info.ModTime()).UTC()
	return save, err
}

var errNotAFile = errors.New("it is not a file")

// Write writes the save of a name. The one that it replaces becomes the previous one,
// or if it cannot be read, is kept for good.
func (f Files) Write(name string, s Save) error {
	path, err := f.path("", name)
	if err != nil {
		return err
	}
	if len(s.Note) > MaxNote {
		return fmt.Errorf("its note has %d bytes, and the limit is %d", len(s.Note), MaxNote)
	}
	return replace(path, Seal(f.Game, s), func() error {
		switch old, err := f.Read(name); {
		case err == nil:
			previous, _ := f.path(previousFolder, name)
			return replace(previous, old.file, nil)
		case errors.Is(err, ErrNoSave) || errors.Is(err, errNotAFile):
			return nil
		}
		unread, _ := f.path(unreadFolder, name+time.Now().UTC().Format(".20060102-150405.000000000"))
		if err := os.MkdirAll(filepath.Dir(unread), 0o777); err != nil {
			return err
		}
		return patiently(func() error { return os.Rename(path, unread) })
	})
}

// KeepUnread keeps for good a save that was read, and that the game could not load.
func (f Files) KeepUnread(name string, s Save) error {
	// The copy is named by its content, so that trying again makes no more of them.
	sum := crc32.ChecksumIEEE(s.file[:len(s.file)-crc32.Size])
	path, err := f.path(unreadFolder, fmt.Sprintf("%s.%08x", strings.TrimPrefix(name, Previous("")), sum))
	if err == nil {
		err = replace(path, s.file, nil)
	}
	return err
}

// Delete removes the save of a name, and the previous one.
func (f Files) Delete(name string) error {
	for _, folder := range [...]string{previousFolder, ""} {
		path, err := f.path(folder, name)
		if err == nil {
			err = patiently(func() error { return os.Remove(path) })
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// A Slot describes a save. Recordings hold it as JSON, so its fields' names must not change.
type Slot struct {
	Name    string
	Time    time.Time
	Note    []byte
	Version int
	Problem string
}

// List describes all the saves, newest first, in the form that Slots reads.
func (f Files) List() ([]byte, error) {
	dir, err := f.Dir()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var slots []Slot
	for _, entry := range entries {
		name, isSave := strings.CutSuffix(entry.Name(), extension)
		// macOS leaves a file that starts with "._" beside each that it copies to a foreign disk.
		if !isSave || entry.IsDir() || strings.HasPrefix(name, "._") {
			continue
		}
		save, err := f.Read(name)
		slots = append(slots, Slot{Name: name, Time: save.Time, Note: slices.Clone(save.Note), Version: save.Version})
		if err != nil {
			slots[len(slots)-1].Problem = err.Error()
		}
	}
	slices.SortStableFunc(slots, func(a, b Slot) int { return b.Time.Compare(a.Time) })
	listing, err := json.Marshal(slots)
	if len(listing) > MaxPayload {
		return nil, fmt.Errorf("cannot list the saves: their notes are larger than the limit of %d MiB in all", MaxPayload*3/4>>20)
	}
	return listing, err
}

// Slots reads what List has returned.
func Slots(listing []byte) (slots []Slot) {
	_ = json.Unmarshal(listing, &slots) // Before any has been made, there are none.
	return slots
}
