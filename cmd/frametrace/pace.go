package main

import (
	"cmp"
	"fmt"

	"github.com/isotick/isotick/cmd/frametrace/internal/analysis"
	"github.com/isotick/isotick/cmd/frametrace/internal/view"
	"github.com/isotick/isotick/timing"
	"github.com/isotick/isotick/timing/trace"
)

// pace prints what the engine's pacer, at its defaults, decides for each frame.
func pace(args []string, c console) error {
	in := newInput("pace")
	var stepRate timing.Rate
	in.flags.Func("rate", "the step rate, in `Hz` (default: as the file says, or 60)", func(text string) (err error) {
		if stepRate, err = timing.ParseRate(text); err == nil {
			_, err = timing.NewPacer(timing.Config{StepRate: stepRate})
		}
		return err
	})
	if err := in.parse(args, c); err != nil {
		return err
	}
	rec, others, err := in.read(c)
	if err != nil {
		return err
	}
	if rec.Sampled {
		return fmt.Errorf("%s samples frames at intervals, and the pacer needs them all; set log_interval=0 in MangoHud", in.name())
	}
	header := trace.Header{StepRate: cmp.Or(stepRate, rec.Header.StepRate, timing.Hz(60)), Refresh: in.reported(rec)}
	pacer, err := timing.NewPacer(timing.Config{StepRate: header.StepRate, Refresh: header.Refresh})
	if err != nil {
		return fmt.Errorf("%s: %w; give another with -rate", in.name(), err)
	}
	if len(others) > 0 && in.process == "" && in.swapChain == "" {
		fmt.Fprintf(c.err, "frametrace: taking %s, the busiest of %d swap chains; -process picks another\n",
			view.Windows([]analysis.Window{analysis.WindowOf(rec)}), len(others)+1)
	}
	for _, note := range rec.Notes {
		fmt.Fprintln(c.err, "frametrace:", note)
	}

	w := trace.NewWriter(c.out, header)
	for i := range rec.Len() {
		row := rec.Row(i)
		row.Frame = pacer.Frame(timing.Reading(row.CPU))
		if err := w.Write(row); err != nil {
			return outputError(err)
		}
	}
	return outputError(w.Flush())
}
