package main

import (
	"archive/zip"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/isotick/isotick/cmd/frametrace/internal/analysis"
	"github.com/isotick/isotick/cmd/frametrace/internal/view"
	"github.com/isotick/isotick/timing"
	"github.com/isotick/isotick/timing/trace"
)

// input is the part of the command line that both commands share: which
// frames to read, and what to assume of their display.
type input struct {
	flags              *flag.FlagSet
	path               string // empty for standard input
	process, swapChain string
	refresh            *timing.Rate // nil: as the file says
}

func newInput(command string) *input {
	in := &input{flags: flag.NewFlagSet(command, flag.ContinueOnError)}
	in.flags.SetOutput(io.Discard)
	in.flags.StringVar(&in.process, "process", "", "take the process with this `name` or ID from a capture (default: the busiest)")
	in.flags.StringVar(&in.swapChain, "swapchain", "", "take the swap chain at this `address` from a capture (default: the busiest)")
	in.flags.Func("refresh", "the refresh rate that the system reported, in `Hz`; 0 is unknown (default: as the file says)", func(text string) error {
		rate, err := timing.ParseRate(text)
		if err != nil {
			return errors.New("give a rate such as 60, 59.94 or 60000/1001, or 0 for unknown")
		}
		in.refresh = &rate
		return nil
	})
	return in
}

// parse takes flags on either side of the file's name.
func (in *input) parse(args []string, c console) error {
	command := "frametrace " + in.flags.Name()
	var files []string
	for {
		if err := in.flags.Parse(args); errors.Is(err, flag.ErrHelp) {
			fmt.Fprintf(c.out, "usage: %s [flags] FILE\n", command)
			in.flags.SetOutput(c.out)
			in.flags.PrintDefaults()
			return err
		} else if err != nil {
			return usagef(`%v; see "%s -h"`, err, command)
		}
		if in.flags.NArg() == 0 {
			break
		}
		files, args = append(files, in.flags.Arg(0)), in.flags.Args()[1:]
	}
	switch {
	case len(files) > 1:
		return usagef("%d files were named; give one at a time", len(files))
	case len(files) == 0 && isTerminal(c.in), len(files) == 1 && files[0] == "":
		return usagef(`no input; run "%s FILE", or pipe a trace in`, command)
	case len(files) == 1 && files[0] != "-":
		in.path = files[0]
	}
	if in.refresh != nil && !in.refresh.IsZero() && !analysis.IsRefreshRate(in.refresh.Float()) {
		fmt.Fprintf(c.err, "frametrace: -refresh %v is not from %d to %d Hz, and counts as unknown\n", *in.refresh, timing.MinRefreshHz, timing.MaxRefreshHz)
	}
	return nil
}

// stat describes the file behind a stream, or returns nil.
func stat(r io.Reader) fs.FileInfo {
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil {
			return info
		}
	}
	return nil
}

func isTerminal(r io.Reader) bool {
	info := stat(r)
	return info != nil && info.Mode()&fs.ModeCharDevice != 0
}

func (in *input) name() string { return cmp.Or(in.path, "standard input") }

// traceInReport returns the frame timing in a game's crash report, which is a ZIP file.
func traceInReport(report io.ReaderAt, size int64) (io.Reader, error) {
	archive, err := zip.NewReader(report, size)
	if err != nil {
		return nil, err
	}
	return archive.Open("frames.csv")
}

// read returns the chosen recording, and the rest of the file.
func (in *input) read(c console) (chosen *trace.Recording, others []*trace.Recording, err error) {
	source := c.in
	if in.path != "" {
		file, err := os.Open(in.path)
		if err != nil {
			return nil, nil, fmt.Errorf("cannot read %s: %w; check the path", in.path, cause(err))
		}
		defer func() { _ = file.Close() }() // it is only read
		source = file
		if info := stat(file); info != nil && strings.EqualFold(filepath.Ext(in.path), ".zip") {
			if source, err = traceInReport(file, info.Size()); err != nil {
				return nil, nil, fmt.Errorf("%s is no crash report: %w; unpack it, and name the capture in it", in.name(), err)
			}
		}
	}
	if info := stat(source); info != nil && info.IsDir() {
		return nil, nil, fmt.Errorf("%s is a folder; name a file in it", in.name())
	}
	all, err := trace.Read(source)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", in.name(), err)
	}
	i := slices.IndexFunc(all, in.wants)
	if i < 0 {
		return nil, nil, in.notFound(all)
	}
	chosen = all[i]
	if err := checkUnit(chosen); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", in.name(), err)
	}
	return chosen, slices.Delete(all, i, i+1), nil
}

// checkUnit refuses a table of someone's own whose times rise too slowly to be
// nanoseconds: it would have over 20,000 frames a second.
func checkUnit(r *trace.Recording) error {
	const minRows, shortestFrame = 8, 50 * time.Microsecond
	if r.Format != "plain trace" {
		return nil
	}
	var starts, displays []time.Duration
	for i := range r.Len() {
		row := r.Row(i)
		starts = append(starts, row.CPU)
		if row.Shown {
			displays = append(displays, row.Display)
		}
	}
	for i, times := range [][]time.Duration{starts, displays} {
		if len(times) < minRows {
			continue
		}
		span := slices.Max(times) - slices.Min(times)
		rise := float64(span) / float64(len(times)-1)
		if span == 0 && i > 0 || rise >= float64(shortestFrame) { // display times that never rise are a column left unfilled
			continue
		}
		unit, factor := "microseconds", "1,000"
		if rise < 0.5 {
			unit, factor = "seconds", "1,000,000,000"
		} else if rise < 500 {
			unit, factor = "milliseconds", "1,000,000"
		}
		return fmt.Errorf("%s rises by %.3g a frame, so it seems to be in %s; it must be in nanoseconds, so multiply it by %s",
			[]string{"cpu_ns", "display_ns"}[i], rise, unit, factor)
	}
	return nil
}

func (in *input) wants(r *trace.Recording) bool {
	name := func(s string) string { return strings.TrimSuffix(strings.ToLower(s), ".exe") }
	address := func(s string) string { return strings.TrimLeft(strings.ToLower(s), "0x") }
	return (in.process == "" || name(in.process) == name(r.Process) || in.process == strconv.Itoa(r.PID)) &&
		(in.swapChain == "" || r.SwapChain != "" && address(in.swapChain) == address(r.SwapChain))
}

func (in *input) notFound(all []*trace.Recording) error {
	if all[0].Process == "" && all[0].PID == 0 && all[0].SwapChain == "" {
		return fmt.Errorf("%s names no processes; leave out -process and -swapchain", in.name())
	}
	var windows []analysis.Window
	for _, r := range all {
		windows = append(windows, analysis.WindowOf(r))
	}
	return fmt.Errorf("%s has no frames of %q; pick from %s", in.name(), strings.TrimSpace(in.process+" "+in.swapChain), view.Windows(windows))
}

// reported returns the refresh rate to assume, or zero if it is unknown.
func (in *input) reported(r *trace.Recording) timing.Rate {
	rate := r.Header.Refresh
	if in.refresh != nil {
		rate = *in.refresh
	}
	if !analysis.IsRefreshRate(rate.Float()) {
		return timing.Rate{}
	}
	return rate
}

// cause strips the operation and the path from a file error.
func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
