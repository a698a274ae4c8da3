package render

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// watchPeriod is how often a watched shader's files are read.
const watchPeriod = 80 * time.Millisecond

// Watch reloads the shader whenever one of its files is saved. dir is the folder
// on disk that the files' names are relative to, so a game can load from an
// embed.FS, and watch the originals during development.
//
// From now on the shader's errors do not end the run: the last good program is
// kept, and report is given the error, with its file and line. It may be called
// on any goroutine, one call at a time. With nil, errors go to standard error.
func (s *Shader) Watch(dir string, report func(error)) error {
	dir, err := filepath.Abs(dir)
	if err = errors.Join(s.usable(), err); err != nil {
		return fmt.Errorf("render: Shader.Watch: %w", err)
	}
	if _, err := reread(s.data, dir); errors.As(err, new(*fs.PathError)) {
		return fmt.Errorf("render: watching %s in %s: %w", s.name, dir, err)
	}
	if report == nil {
		report = func(err error) { fmt.Fprintln(os.Stderr, err) }
	}
	var oneAtATime sync.Mutex
	reportInTurn := func(err error) {
		oneAtATime.Lock()
		defer oneAtATime.Unlock()
		report(err)
	}
	s.data.Report.Store(&reportInTurn)
	go watch(s.data, dir, &reportInTurn)
	return nil
}

func reread(s *drawlist.Shader, dir string) (*drawlist.Source, error) {
	return readSource(os.DirFS(dir), s.Loaded.Vertex.Name, s.Loaded.Fragment.Name)
}

// watch runs until the shader is freed, or is watched anew. Editors save in steps,
// so it acts on what it finds only when it finds the same for a second time.
func watch(s *drawlist.Shader, dir string, report *func(error)) {
	var last string
	for repeats := 0; !s.Freed() && s.Report.Load() == report; repeats++ {
		source, err := reread(s, dir)
		switch found := fmt.Sprint(source, err); {
		case found != last:
			last, repeats = found, 0
		case repeats > 1:
		case err != nil:
			(*report)(err)
		case *source != *s.Source.Load():
			s.Source.Store(source)
		}
		time.Sleep(watchPeriod)
	}
}
