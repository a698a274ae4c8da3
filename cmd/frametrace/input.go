package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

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
		if err != nil || !rate.IsZero() && !isRefreshRate(rate) {
			return fmt.Errorf("give a rate from %d to %d, such as 60, 59.94 or 60000/1001, or 0 for unknown", analysis.MinRefreshHz, analysis.MaxRefreshHz)
		}
		in.refresh = &rate
		return nil
	})
	return in
}

func isRefreshRate(r timing.Rate) bool {
	return analysis.MinRefreshHz <= r.Float() && r.Float() <= analysis.MaxRefreshHz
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
	}
	if info := stat(source); info != nil && info.IsDir() {
		return nil, nil, fmt.Errorf("%s is a folder; name a CSV file in it", in.name())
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
	return chosen, slices.Delete(all, i, i+1), nil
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
	if !isRefreshRate(rate) {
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
