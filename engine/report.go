package engine

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/isotick/isotick/engine/internal/build"
	"github.com/isotick/isotick/engine/internal/report"
)

// Report writes a report as a crash would, and returns its path: for a player who
// says that the game stutters. The reason is put at its top. The frame waits for the
// disk, and that time is not played. It needs [Config.CrashReports].
func (u *Update) Report(reason string) (path string, err error) {
	l := u.loop
	if !l.config.CrashReports {
		return "", errors.New("a report needs Config.CrashReports")
	}
	l.schedule.Loaded()
	return l.writeReport(reason)
}

// reportPanic is deferred by whatever calls hooks. The panic goes on afterwards.
func (l *Loop) reportPanic() {
	if !l.owesReport {
		return
	}
	if cause := recover(); cause != nil {
		if !l.closed {
			l.commitPredicted()
		}
		l.reportCrash(fmt.Sprintf("panic: %v\n\n%s", cause, debug.Stack()))
		panic(cause)
	}
}

// commitPredicted records the way to a crash in an online match.
func (l *Loop) commitPredicted() {
	if link := l.port.Policy().Link; link != nil {
		link.CommitPredicted()
	}
}

// reportCrash writes the run's one crash report.
func (l *Loop) reportCrash(cause string) {
	if !l.owesReport {
		return
	}
	l.owesReport = false
	if path, err := l.writeReport(cause); err != nil {
		l.config.Warn(err)
	} else {
		l.config.Warn(&report.Written{Path: path})
	}
}

func (l *Loop) writeReport(cause string) (path string, err error) {
	text := func(w io.Writer) error { return l.describe(w, cause) }
	frames := func(w io.Writer) error { return l.trace.WriteLatest(w, l.traceHeader()) }
	folder, err := l.run.Dir()
	if err == nil {
		path, err = report.Write(folder, text, l.run.WriteKeptInput, frames)
	}
	if err != nil {
		return "", fmt.Errorf("cannot write a report: %w", err)
	}
	return path, nil
}

// describe writes the text of a report.
func (l *Loop) describe(w io.Writer, cause string) error {
	text := bufio.NewWriter(w)
	fmt.Fprintf(text, "%s\n\ngame: %s\ntick: %d\ninput: up to tick %d\nbuild: %s\n", cause, l.config.Name, l.run.Ticks(), l.run.LastKept(), build.ID())
	if gl, ok := l.painter.renderer.(interface{ Driver() string }); ok {
		fmt.Fprintf(text, "driver: %s\n", gl.Driver())
	}
	window := l.caller.update.Window()
	fmt.Fprintf(text, "window: %v pixels, on monitor %d, at %v\n", window.Framebuffer, window.Monitor, window.Refresh)
	for i, m := range l.caller.update.Monitors() {
		fmt.Fprintf(text, "monitor %d: %s, %v, scale %g, at %v\n", i+1, m.Name, m.Bounds, m.Scale, m.Refresh)
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		fmt.Fprintf(text, "\n%v", info)
	}
	return text.Flush()
}
