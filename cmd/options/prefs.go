package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/isotick/isotick/platform"
)

// prefs are the player's choices, as the settings file has them.
type prefs struct {
	Width, Height          int // of the window, or 0 for the default
	Fullscreen, Borderless bool
	Monitor                int
	Vsync, LowLatency      bool
	Pointer                string
	Hue                    int // in degrees
	Name                   string
	Fire                   platform.Control
	Gamepads               string // the path of a file of mappings
}

const (
	maxName = 16      // in characters
	maxFile = 4 << 20 // in bytes
)

var pointers = []string{"Ring", "Crosshair", "Arrow"}

func defaults() prefs {
	return prefs{Vsync: true, Pointer: pointers[0], Hue: 170, Name: "Player", Fire: platform.MouseLeft}
}

func (p prefs) validate() error {
	switch {
	case !slices.Contains(pointers, p.Pointer):
		return fmt.Errorf("the Pointer is %.20q: it must be one of %q", p.Pointer, pointers)
	case p.Hue < 0 || p.Hue > 360:
		return fmt.Errorf("the Hue is %d: it must be from 0 to 360", p.Hue)
	case utf8.RuneCountInString(p.Name) > maxName:
		return fmt.Errorf("the Name is longer than %d characters", maxName)
	}
	return newConfig(p).Validate()
}

// readText reads a file that a player may have saved with any editor.
func readText(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not an ordinary file", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // Nothing was written.
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxFile+1))
	if len(text) > maxFile {
		return nil, fmt.Errorf("%s is larger than %d MiB", path, maxFile>>20)
	}
	return text, err
}

func parsePrefs(text []byte) (prefs, error) {
	p := defaults()
	// Unmarshal finds text after the object, and the decoder a misspelt name.
	err := json.Unmarshal(text, &p)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return p, fmt.Errorf("line %d: %w", 1+bytes.Count(text[:max(syntax.Offset-1, 0)], []byte("\n")), err)
	}
	strict := json.NewDecoder(bytes.NewReader(text))
	strict.DisallowUnknownFields()
	if err := strict.Decode(&p); err != nil {
		return p, err
	}
	return p, p.validate()
}

// A prefsFile is where the choices are kept. With no path, they are not kept.
type prefsFile struct {
	path string
	bad  bool // it holds something else, which must not be lost
}

// openPrefs reads the file at path, or if that is empty the usual one. With an
// error it returns the defaults, and the game can go on.
func openPrefs(path string) (prefsFile, prefs, error) {
	if path == "" {
		folder, err := os.UserConfigDir()
		if err != nil {
			return prefsFile{}, defaults(), fmt.Errorf("settings will not be saved: %w", err)
		}
		path = filepath.Join(folder, "isotick-options", "settings.json")
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	text, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return prefsFile{path: path}, defaults(), nil
	} else if err != nil {
		return prefsFile{}, defaults(), fmt.Errorf("settings will not be saved: %w", err)
	}
	p, err := parsePrefs(text)
	if err != nil {
		return prefsFile{path, true}, defaults(), fmt.Errorf("%s: %w. The defaults are in use, and saving will first rename the file to end in .bad", path, err)
	}
	return prefsFile{path: path}, p, nil
}

// save replaces the file in one stroke, so that a crash leaves the old or the new.
func (f *prefsFile) save(p prefs) error {
	if f.path == "" {
		return nil
	}
	text, err := json.MarshalIndent(p, "", "  ")
	if err != nil {
		return err
	}
	folder := filepath.Dir(f.path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(folder, filepath.Base(f.path)+".*.new")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }() // It is gone if all went well.
	_, err = draft.Write(append(text, '\n'))
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := f.setAside(); err != nil {
		return err
	}
	return os.Rename(draft.Name(), f.path)
}

// setAside gives a bad file a name that no other file has.
func (f *prefsFile) setAside() error {
	if !f.bad {
		return nil
	}
	aside := f.path + ".bad"
	for _, err := os.Lstat(aside); err == nil; _, err = os.Lstat(aside) {
		aside += ".bad"
	}
	if err := os.Rename(f.path, aside); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	f.bad = false
	return nil
}
