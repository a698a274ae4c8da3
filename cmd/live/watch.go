package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

// quiet is how long files must be left alone before they count as saved. An editor
// saves in several moves.
const quiet = 30 * time.Millisecond

// outputs are the endings of files that editors, tests or a running game write, and
// that no game is made from.
var outputs = []string{"~", "#", ".swp", ".swx", ".tmp", ".bak", ".md", "_test.go", ".log", ".save", ".replay", ".prof", ".test", ".exe"}

// A watcher tells when a file that the game may be made from has been saved.
type watcher struct {
	saved  chan string // gets one path for each burst of changes
	events *fsnotify.Watcher
	// named are the paths in the game's flags, such as a trace or a folder of saves.
	named []string
	sums  map[string][sha256.Size]byte // of the files that have been saved so far
}

// watch watches the game's module, and any that it takes from a local folder.
func watch(pkg string, flags []string) (*watcher, error) {
	const format = `{{with .Module}}{{if or .Main (and .Replace (not .Replace.Version))}}{{.Dir}}{{end}}{{end}}`
	list := exec.Command("go", "list", "-e", "-deps", "-f", format, pkg)
	list.Stderr = os.Stderr
	output, err := list.Output()
	modules := slices.Compact(slices.Sorted(strings.Lines(string(output))))
	if err != nil || len(modules) == 0 {
		return nil, fmt.Errorf("%s is no package of the module that this folder is in: name a game's folder, as in ./mygame", pkg)
	}
	w := &watcher{saved: make(chan string, 1), named: outputsIn(flags), sums: map[string][sha256.Size]byte{}}
	if w.events, err = fsnotify.NewWatcher(); err != nil {
		return nil, fmt.Errorf("cannot watch for changes: %w", err)
	}
	for _, module := range modules {
		w.addTree(strings.TrimSpace(module))
	}
	go w.gather()
	return w, nil
}

// outputsIn returns the paths that a game's standard flags tell it to write.
func outputsIn(flags []string) (paths []string) {
	for i, flag := range flags {
		name, value, joined := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		if !joined && i+1 < len(flags) {
			value = flags[i+1]
		}
		path, err := filepath.Abs(value)
		if err == nil && slices.Contains([]string{"saves", "trace", "screenshot", "cpuprofile", "gotrace"}, name) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (w *watcher) close() error { return w.events.Close() }

func (w *watcher) ignores(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, ".") || name == "node_modules" || slices.Contains(w.named, path) ||
		slices.ContainsFunc(outputs, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// addTree watches a folder and those in it. For a file it does nothing.
func (w *watcher) addTree(root string) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error { // It returns no error.
		switch {
		case err != nil || !entry.IsDir():
		case path != root && w.ignores(path):
			return filepath.SkipDir
		default:
			if err := w.events.Add(path); err != nil {
				say("changes in %s will not be noticed: %v", path, err)
			}
		}
		return nil
	})
}

// gather turns bursts of events into paths that have been saved, until the watcher is closed.
func (w *watcher) gather() {
	touched := map[string]bool{}
	var settled <-chan time.Time
	for {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			if event.Op != fsnotify.Chmod && !w.ignores(event.Name) {
				touched[event.Name], settled = true, time.After(quiet)
			}
		case err, open := <-w.events.Errors:
			if open {
				say("a change may have been missed: %v", err)
			}
		case <-settled:
			w.report(touched)
			clear(touched)
		}
	}
}

// report passes on one of the paths whose content is new. A game that writes the
// same options at each exit must not set off its own restart for ever.
func (w *watcher) report(touched map[string]bool) {
	var changed string
	for path := range touched {
		w.addTree(path)
		content, err := os.ReadFile(path)
		before, known := w.sums[path]
		if err != nil && !known && filepath.Ext(path) != ".go" {
			continue // It is a folder, or an editor's scratch file that has come and gone.
		}
		if sum := sha256.Sum256(content); sum != before {
			w.sums[path], changed = sum, path
		}
	}
	if changed != "" && len(w.saved) == 0 {
		w.saved <- changed
	}
}
