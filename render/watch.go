package render

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// settleTime is how long a save is given to finish: editors write in steps.
const settleTime = 40 * time.Millisecond

// Watch reloads the shader whenever one of its files is saved. dir is the folder
// on disk that the files' names are relative to, so a game can load from an
// embed.FS, and watch the originals during development.
//
// From now on the shader's errors do not end the run: the last good program is
// kept, and report is given the error, with its file and line. It may be called
// on any goroutine, one call at a time. With nil, errors go to standard error.
func (s *Shader) Watch(dir string, report func(error)) error {
	if err := s.usable(); err != nil {
		return fmt.Errorf("render: Shader.Watch: %w", err)
	}
	w := &watch{shader: s.data, dir: dir}
	if err := w.open(); err != nil {
		return fmt.Errorf("render: watching %s: %w", s.name, err)
	}
	if report == nil {
		report = func(err error) { fmt.Fprintln(os.Stderr, err) }
	}
	var oneAtATime sync.Mutex
	w.report = func(err error) {
		oneAtATime.Lock()
		defer oneAtATime.Unlock()
		report(err)
	}
	if s.unwatch != nil {
		s.unwatch()
	}
	cleanup := runtime.AddCleanup(s, (*watch).close, w)
	s.data.Report, s.unwatch = w.report, func() { cleanup.Stop(); w.close() }
	go w.run()
	return nil
}

type watch struct {
	shader *drawlist.Shader
	dir    string
	paths  []string
	events *fsnotify.Watcher
	report func(error)
}

func (w *watch) open() (err error) {
	if w.dir, err = filepath.Abs(w.dir); err != nil {
		return err
	}
	source := w.shader.Source.Load()
	for _, name := range []string{source.Vertex.Name, source.Fragment.Name} {
		if name == "" {
			continue
		}
		// The file that a link leads to is the one that is saved.
		path, err := filepath.EvalSymlinks(filepath.Join(w.dir, filepath.FromSlash(name)))
		if err != nil {
			return err
		}
		w.paths = append(w.paths, path)
	}
	if w.events, err = fsnotify.NewWatcher(); err != nil {
		return err
	}
	for _, path := range w.paths {
		// Many editors save by replacing the file, which only its folder sees.
		if err := w.events.Add(filepath.Dir(path)); err != nil {
			w.close()
			return err
		}
	}
	return nil
}

func (w *watch) close() { _ = w.events.Close() } // nothing is lost if it fails

func (w *watch) run() {
	settled := time.NewTimer(0) // the files may already differ from what was loaded
	defer settled.Stop()
	for {
		select {
		case event, ok := <-w.events.Events:
			if !ok {
				return
			}
			if slices.Contains(w.paths, event.Name) {
				settled.Reset(settleTime)
			}
		case err, ok := <-w.events.Errors:
			if !ok {
				return
			}
			w.report(fmt.Errorf("render: watching %s: %w", w.shader.Name, err))
		case <-settled.C:
			w.reload()
		}
	}
}

func (w *watch) reload() {
	old := w.shader.Source.Load()
	source, err := readSource(os.DirFS(w.dir), old.Vertex.Name, old.Fragment.Name)
	switch {
	case w.shader.Freed():
	case err != nil:
		w.report(err)
	case *source != *old:
		w.shader.Source.Store(source)
	}
}
