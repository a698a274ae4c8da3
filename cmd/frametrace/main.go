// Frametrace runs frame traces through the pacer.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/isotick/isotick/timing"
	"github.com/isotick/isotick/timing/trace"
)

func main() {
	if err := pace(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "frametrace:", err)
		os.Exit(1)
	}
}

func pace(args []string) error {
	if len(args) == 0 || args[0] != "pace" {
		return errors.New("usage: frametrace pace [-rate HZ] [-refresh HZ] FILE")
	}
	h := trace.Header{StepRate: timing.Hz(60)}
	flags := flag.NewFlagSet("pace", flag.ExitOnError)
	flags.TextVar(&h.StepRate, "rate", h.StepRate, "step rate")
	flags.Func("refresh", "reported refresh rate; 0 is unknown", func(s string) (err error) {
		if s != "0" {
			h.Refresh, err = timing.ParseRate(s)
		}
		return err
	})
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	text, err := os.ReadFile(flags.Arg(0))
	if err != nil {
		return err
	}
	pacer, err := timing.NewPacer(timing.Config{StepRate: h.StepRate, Refresh: h.Refresh})
	if err != nil {
		return err
	}
	w := trace.NewWriter(os.Stdout, h)
	for line := range strings.Lines(string(text)) {
		if line[0] < '0' || line[0] > '9' {
			continue
		}
		cell, _, _ := strings.Cut(strings.TrimSpace(line), ",")
		ns, err := strconv.ParseInt(cell, 10, 64)
		if err != nil {
			return err
		}
		if err := w.Write(trace.Row{CPU: time.Duration(ns), Frame: pacer.Frame(timing.Reading(ns))}); err != nil {
			return err
		}
	}
	return w.Flush()
}
