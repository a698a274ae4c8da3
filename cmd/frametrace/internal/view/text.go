// Package view writes a report as text, JSON or SVG.
package view

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/isotick/isotick/cmd/frametrace/internal/analysis"
)

const textWidth = 80

// Text returns the report for a terminal.
func Text(r *analysis.Report) []byte {
	var b strings.Builder
	item := func(label, text string) {
		for _, line := range wrap(text, textWidth-12) {
			fmt.Fprintf(&b, "%-12s%s\n", label, line)
			label = ""
		}
	}
	fmt.Fprintf(&b, "%s: %s\n", r.File, extent(r))
	if r.Process != "" || r.PID != 0 {
		item("Process", process(r))
	}
	if len(r.Others) > 0 {
		item("Others", Windows(r.Others)+"; pick one with -process or -swapchain")
	}
	if s := r.Steps; s != nil {
		item("Steps", fmt.Sprintf("%.2f per real second%s", s.PerSecond, stepRate(s, " (set to %.5g)")))
	}
	if !r.Sampled {
		item("Refresh", refresh(r))
		item("Vsync", vsync(r))
	}
	t := r.FrameTime
	item("Frame time", fmt.Sprintf("median %.2f ms, p90 %.2f, p99 %.2f, p99.9 %.2f, worst %.2f", t.P50, t.P90, t.P99, t.P999, t.Max))
	if r.CountsMisses() {
		item("Missed", events(r.Missed, "refresh", "refreshes", r.Misses))
	}
	if len(r.Early) > 0 {
		item("Early", events(len(r.Early), "short frame", "short frames", r.Early))
	}
	if len(r.Spikes) > 0 || !r.CountsMisses() && !r.Sampled {
		item("Spikes", events(len(r.Spikes), "long frame", "long frames", r.Spikes))
	}
	item("Stalls", events(len(r.Stalls), "stall", "stalls", r.Stalls))
	if len(r.Causes) > 0 {
		item("Causes", causes(r.Causes))
	}
	if r.NeverShown > 0 {
		item("Never shown", count(r.NeverShown, "frame", "frames"))
	}
	for _, note := range r.Notes {
		item("Note", note)
	}
	if len(r.Animation) > 0 {
		fmt.Fprintf(&b, "\n%-24s%12s%12s%12s%12s\n", "Animation error", "mean", "worst", "slip", "drift")
		for _, m := range r.Animation {
			fmt.Fprintf(&b, "  %-22s%9.1f µs%9.2f ms%9.2f ms%9s ms\n", method(m), m.MeanUs, m.WorstUs/1e3, m.SlipMs, drift(m))
		}
	}
	b.WriteByte('\n')
	for _, finding := range conclusions(r) {
		fmt.Fprintf(&b, "- %s\n", strings.Join(wrap(finding, textWidth-2), "\n  "))
	}
	return []byte(b.String())
}

// Windows lists the first few windows of a capture.
func Windows(windows []analysis.Window) string {
	const most = 6
	var names []string
	for _, w := range windows[:min(most, len(windows))] {
		names = append(names, fmt.Sprintf("%s (%s)", identity(w), count(w.Frames, "frame", "frames")))
	}
	if len(windows) > most {
		names = append(names, fmt.Sprintf("and %d more", len(windows)-most))
	}
	return strings.Join(names, ", ")
}

func identity(w analysis.Window) string {
	name := w.Process
	if w.PID != 0 {
		name += fmt.Sprintf(" %d", w.PID)
	}
	return strings.TrimSpace(name + " " + w.SwapChain)
}

func process(r *analysis.Report) string {
	if len(r.Others) > 0 && r.Frames >= r.Others[0].Frames {
		return fmt.Sprintf("%s, the busiest of %d swap chains", identity(r.Window), len(r.Others)+1)
	}
	return identity(r.Window)
}

func extent(r *analysis.Report) string {
	frames := count(r.Frames, "frame", "frames")
	if r.Sampled {
		frames = count(r.Frames, "sample", "samples")
	}
	return fmt.Sprintf("%s, %s in %.2f s, %.1f fps", r.Format, frames, r.Seconds, r.FPS)
}

func stepRate(s *analysis.Steps, format string) string {
	if s.RateHz == 0 {
		return ""
	}
	return fmt.Sprintf(format, s.RateHz)
}

func refresh(r *analysis.Report) string {
	text := "no fixed rate found"
	switch {
	case len(r.Rates) > 1:
		var rates []string
		for _, rate := range r.Rates {
			rates = append(rates, fmt.Sprintf("%.3f Hz (%.0f%% of the time, from %.2f s)", rate.Hz, 100*rate.Share, rate.From))
		}
		text = strings.Join(rates, ", ")
	case r.RefreshHz > 0 && r.Displayed:
		text = fmt.Sprintf("%.3f Hz by display times", r.RefreshHz)
	case r.RefreshHz > 0:
		text = fmt.Sprintf("a %.2f Hz beat in the frame starts", r.RefreshHz)
	}
	return text + "; " + reported(r)
}

func reported(r *analysis.Report) string {
	if r.ReportedHz == 0 {
		return "none reported"
	}
	return fmt.Sprintf("%.5g Hz reported", r.ReportedHz)
}

func vsync(r *analysis.Report) string {
	switch r.Vsync {
	case analysis.Held:
		return "held"
	case analysis.Partly:
		return fmt.Sprintf("held for %.0f%% of the time", 100*r.VsyncShare)
	case analysis.Off:
		if r.VsyncStated {
			return "off, as the file states"
		}
		return "did not hold"
	case analysis.Asked:
		return "asked for, but no fixed refreshes are seen to pace the frames"
	case analysis.Steady:
		return "not known: the beat may be vsync or a frame cap"
	}
	return "not known: too little evidence"
}

func events(n int, one, many string, list []analysis.Event) string {
	if n == 0 {
		return "none"
	}
	const most = 6
	var moments []string
	for _, e := range list[:min(most, len(list))] {
		moment := fmt.Sprintf("%.2f s", e.At)
		if e.Refreshes > 1 {
			moment += fmt.Sprintf(" (%d)", e.Refreshes)
		} else if e.Refreshes == 0 {
			moment += fmt.Sprintf(" (%.0f ms)", e.Ms)
		}
		moments = append(moments, moment)
	}
	text := count(n, one, many) + ", at " + strings.Join(moments, ", ")
	if len(list) > most {
		text += fmt.Sprintf(" and %d more", len(list)-most)
	}
	return text
}

func causes(all []analysis.Cause) string {
	const most = 6
	var texts []string
	for _, c := range all[:min(most, len(all))] {
		texts = append(texts, fmt.Sprintf("%s (%s, first at %.2f s)", c.Name, count(c.Frames, "frame", "frames"), c.FirstAt))
	}
	if len(all) > most {
		texts = append(texts, fmt.Sprintf("and %d more", len(all)-most))
	}
	return strings.Join(texts, ", ")
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

func method(m analysis.Method) string {
	switch m.Name {
	case analysis.RawDeltas:
		return "raw deltas"
	case analysis.Rounding:
		return fmt.Sprintf("rounded to %.5g Hz", m.AssumedHz)
	}
	return m.Name
}

func drift(m analysis.Method) string {
	text := fmt.Sprintf("%+.1f", m.DriftMs)
	if text[1:] == "0.0" {
		return "0.0"
	}
	return text
}

// conclusions returns the findings, or a sentence that says why there are none.
func conclusions(r *analysis.Report) []string {
	var texts []string
	for _, f := range r.Findings {
		texts = append(texts, f.Text)
	}
	switch {
	case r.Sampled:
		return append(texts, "Samples cannot show missed refreshes or vsync. Log every frame.")
	case r.Vsync == analysis.Unknown && (r.Displayed || r.Seconds < 2):
		return append(texts, "This is too short to judge. Record ten seconds at least.")
	case r.Vsync == analysis.Asked:
		return append(texts, "The times cannot tell why vsync does not show: the refresh may be variable, the driver may override the game, or the capture may be too short.")
	case !r.Displayed && r.Vsync != analysis.Held && r.Vsync != analysis.Off:
		return append(texts, "The frames' starts are too little evidence of what was on the screen, and the file has no display times.")
	case len(texts) == 0:
		return []string{"Nothing here would be seen as stutter."}
	}
	return texts
}

// wrap breaks text at spaces, but not between a number and its unit.
func wrap(text string, width int) []string {
	var words []string
	for word := range strings.SplitSeq(text, " ") {
		switch unit := strings.TrimRight(word, ",.;)"); {
		case len(words) > 0 && (unit == "s" || unit == "ms" || unit == "µs" || unit == "Hz" || unit == "frames"):
			words[len(words)-1] += " " + word
		default:
			words = append(words, word)
		}
	}
	lines := []string{words[0]}
	for _, word := range words[1:] {
		if last := &lines[len(lines)-1]; utf8.RuneCountInString(*last+word) < width {
			*last += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
