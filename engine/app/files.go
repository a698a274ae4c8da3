package app

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// files are a run's input and outputs. Each is nil if it was not asked for.
type files struct {
	replay                                         *os.File
	screenshot, trace, record, cpuProfile, goTrace *output
	opened                                         []*output
}

// An output is opened before the run, to be sure that it can be written, but
// what it held is lost only at the first write. If there is none, it is left as
// it was found.
type output struct {
	what    string
	file    *os.File
	info    fs.FileInfo
	created bool
	written bool
	err     error // of the first write that failed
}

func (o *output) Write(p []byte) (n int, err error) {
	if !o.written && o.info.Mode().IsRegular() {
		o.err = o.file.Truncate(0)
	}
	o.written = true
	if o.err == nil {
		n, o.err = o.file.Write(p)
	}
	return n, o.err
}

// incomplete names the output in an error, unless that is nil.
func (o *output) incomplete(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the %s is incomplete: %w", o.what, err)
}

func (o *output) close() error {
	err := o.incomplete(o.file.Close())
	if o.created && !o.written {
		err = errors.Join(err, os.Remove(o.file.Name()))
	}
	return err
}

func (r *run) openFiles() (err error) {
	a, f := r.App, &r.files
	if a.ScreenshotFile != "" && !strings.EqualFold(filepath.Ext(a.ScreenshotFile), ".png") {
		return fmt.Errorf("the screenshot %s will be a PNG: end its name in .png", a.ScreenshotFile)
	}
	if a.ReplayFile != "" {
		if f.replay, err = os.Open(a.ReplayFile); err != nil {
			return fmt.Errorf("cannot replay: %w: give the path of a file made with -record", err)
		}
		r.atEnd(f.replay.Close)
	}
	for _, o := range []struct {
		into       **output
		what, path string
	}{
		{&f.record, "recording", a.RecordFile},
		{&f.trace, "trace", a.TraceFile},
		{&f.screenshot, "screenshot", a.ScreenshotFile},
		{&f.cpuProfile, "CPU profile", a.CPUProfileFile},
		{&f.goTrace, "execution trace", a.GoTraceFile},
	} {
		if o.path == "" {
			continue
		}
		if *o.into, err = r.create(o.what, o.path); err != nil {
			return err
		}
	}
	if o := f.record; o != nil && !o.created && o.info.Mode().IsRegular() {
		return fmt.Errorf("%s exists, and a recording never overwrites a file: choose another name, or remove it", a.RecordFile)
	}
	return nil
}

func (r *run) create(what, path string) (*output, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	created := err == nil
	if errors.Is(err, fs.ErrExist) {
		file, err = os.OpenFile(path, os.O_WRONLY, 0)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write the %s: %w: name a file in a folder that exists and can be written to", what, err)
	}
	o := &output{what: what, file: file, created: created}
	r.atEnd(o.close)
	if o.info, err = file.Stat(); err != nil || !o.info.Mode().IsRegular() {
		return o, err
	}
	f := &r.files
	for _, other := range f.opened {
		if os.SameFile(o.info, other.info) {
			return nil, fmt.Errorf("the %s and the %s are both %s: give each a file of its own", other.what, what, path)
		}
	}
	if f.replay != nil {
		if info, err := f.replay.Stat(); err == nil && os.SameFile(o.info, info) {
			return nil, fmt.Errorf("the %s would overwrite the replay %s: choose another name", what, path)
		}
	}
	f.opened = append(f.opened, o)
	return o, nil
}
