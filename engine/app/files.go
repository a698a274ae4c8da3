package app

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// openFiles opens the replay and the outputs that were asked for.
func (r *run) openFiles() error {
	if r.ScreenshotFile != "" && !strings.EqualFold(filepath.Ext(r.ScreenshotFile), ".png") {
		return fmt.Errorf("the screenshot %s will be a PNG: end its name in .png", r.ScreenshotFile)
	}
	if r.ReplayFile != "" {
		file, err := os.Open(r.ReplayFile)
		if err != nil {
			return fmt.Errorf("cannot replay: %w: give the path of a file made with -record", err)
		}
		r.config.Replay = file
		r.atEnd(file.Close)
	}
	taken := map[string]string{"replay": r.ReplayFile}
	for _, o := range []*output{
		{what: "recording", path: r.RecordFile, into: &r.config.Record, mustBeNew: true},
		{what: "trace", path: r.TraceFile, into: &r.config.Trace},
		{what: "screenshot", path: r.ScreenshotFile, into: &r.screenshot},
		{what: "CPU profile", path: r.CPUProfileFile, into: &r.cpuProfile, unchecked: true},
		{what: "execution trace", path: r.GoTraceFile, into: &r.goTrace, unchecked: true},
	} {
		if o.path == "" {
			continue
		}
		if err := o.open(taken); err != nil {
			return err
		}
		*o.into, taken[o.what] = o, o.path
		r.atEnd(o.close)
	}
	return nil
}

// An output is opened before the run, to be sure that it can be written, but
// what it held is lost only at the first write. If there is none, it is left as
// it was found.
type output struct {
	what, path string
	into       *io.Writer // where the run keeps it
	mustBeNew  bool
	unchecked  bool // its writer drops errors, so close reports them

	file     *os.File
	created  bool
	truncate bool // it is an ordinary file that was there before
	written  bool
	err      error // of the first write that failed
}

// open refuses a file that is one of those taken, whose paths are listed by what they are.
func (o *output) open(taken map[string]string) (err error) {
	info, err := os.Stat(o.path)
	o.created, o.truncate = errors.Is(err, fs.ErrNotExist), err == nil && info.Mode().IsRegular()
	for what, path := range taken {
		if other, err := os.Stat(path); o.truncate && err == nil && os.SameFile(info, other) {
			return fmt.Errorf("the %s would overwrite the %s %s: give each a file of its own", o.what, what, path)
		}
	}
	if o.truncate && o.mustBeNew {
		return fmt.Errorf("%s exists, and a %s never overwrites a file: choose another name, or remove it", o.path, o.what)
	}
	mode := os.O_WRONLY
	if o.created {
		mode |= os.O_CREATE | os.O_EXCL
	}
	if o.file, err = os.OpenFile(o.path, mode, 0o666); err != nil {
		return fmt.Errorf("cannot write the %s: %w: name a file in a folder that exists and can be written to", o.what, err)
	}
	return nil
}

func (o *output) Write(p []byte) (n int, err error) {
	if !o.written && o.truncate {
		o.err = o.file.Truncate(0)
	}
	o.written = true
	if o.err == nil {
		n, o.err = o.file.Write(p)
	}
	return n, o.err
}

func (o *output) close() error {
	err := o.file.Close()
	switch {
	case o.created && !o.written:
		return os.Remove(o.path)
	case o.unchecked && o.err != nil:
		err = o.err
	case err == nil:
		return nil
	}
	return fmt.Errorf("the %s is incomplete: %w", o.what, err)
}
