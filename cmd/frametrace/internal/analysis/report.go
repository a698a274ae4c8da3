// Package analysis works out why a recording stutters.
package analysis

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/isotick/isotick/timing"
	"github.com/isotick/isotick/timing/trace"
)

// StallLimit is the longest frame that is not a stall: the pacer's default.
const StallLimit = timing.DefaultStallLimit

// A Report holds every figure. Its JSON form is the output of report -json.
// Moments count from the first frame's start. Names are plain text.
type Report struct {
	File   string `json:"file"`
	Format string `json:"format"`
	Window
	Others []Window `json:"other_windows,omitempty"`

	Seconds   float64     `json:"seconds"`
	FPS       float64     `json:"fps"`
	FrameTime Percentiles `json:"frame_time_ms"`
	// Sampled is true of a log that lacks most frames. It has only frame times.
	Sampled bool `json:"sampled"`
	// Displayed is true if the recording says when frames reached the screen.
	Displayed bool `json:"display_times"`

	ReportedHz float64 `json:"reported_hz"` // 0 if unknown
	RefreshHz  float64 `json:"refresh_hz"`  // that of the first of Rates, or 0
	Rates      []Rate  `json:"refresh_rates,omitempty"`
	Vsync      Vsync   `json:"vsync"`
	// VsyncStated is true if the file says whether the game asked for vsync.
	VsyncStated bool `json:"vsync_stated"`
	// VsyncShare is the share of the time in which refreshes paced the frames.
	VsyncShare float64 `json:"vsync_share"`
	// LowerRateShare is the share in which every frame was held for several refreshes.
	LowerRateShare float64 `json:"lower_rate_share"`
	NeverShown     int     `json:"never_shown"`

	Missed int     `json:"missed_refreshes"`
	Misses []Event `json:"misses"`
	Stalls []Event `json:"stalls"`
	// Early are frames that lasted fewer refreshes than the cadence of those around them.
	Early []Event `json:"early"`
	// Spikes are long frames that waited for no refresh.
	Spikes []Event `json:"spikes"`
	// Causes are the reasons that an isotick trace gives for its late frames.
	Causes []Cause `json:"late_causes,omitempty"`

	Steps     *Steps    `json:"steps,omitempty"`
	Animation []Method  `json:"animation,omitempty"`
	Findings  []Finding `json:"findings"`
	Notes     []string  `json:"notes,omitempty"`

	// Even is true if nearly all frames took the same time by the CPU's clock.
	Even bool `json:"-"`
	// For plots, in milliseconds: each frame's length by the CPU's clock and on the screen.
	CPUPlot, ScreenPlot Series `json:"-"`
}

// A Window is one swap chain of a capture, or all of any other recording.
type Window struct {
	Process   string `json:"process,omitempty"`
	PID       int    `json:"pid,omitempty"`
	SwapChain string `json:"swap_chain,omitempty"`
	Frames    int    `json:"frames"`
}

// Percentiles are by nearest rank.
type Percentiles struct {
	Min  float64 `json:"min"`
	P50  float64 `json:"p50"`
	P90  float64 `json:"p90"`
	P99  float64 `json:"p99"`
	P999 float64 `json:"p99_9"`
	Max  float64 `json:"max"`
}

// A Rate is a refresh rate that the frames followed for a share of the time.
type Rate struct {
	Hz    float64 `json:"hz"`
	Share float64 `json:"share"`
	From  float64 `json:"from_s"`
}

// Vsync says whether refreshes paced the frames.
type Vsync string

// The verdicts on vsync.
const (
	Held    Vsync = "held"
	Partly  Vsync = "partly"
	Off     Vsync = "off"
	Steady  Vsync = "steady"  // a beat that may be vsync or a frame cap
	Asked   Vsync = "asked"   // the game asked for it, and no refreshes are seen to pace it
	Unknown Vsync = "unknown" // too few frames to tell, or only their starts
)

// An Event is one frame that lasted too long, or not long enough.
type Event struct {
	At        float64 `json:"at_s"` // when it started
	Ms        float64 `json:"ms"`
	Refreshes int     `json:"missed,omitempty"`
}

// Steps describes the fixed steps of an isotick trace.
type Steps struct {
	Count     int64   `json:"count"`
	PerSecond float64 `json:"per_real_second"`
	RateHz    float64 `json:"rate_hz"` // 0 if unknown
}

// Options say where a recording came from, and what to assume of it.
type Options struct {
	File    string
	Others  []*trace.Recording // the rest of the file
	Refresh timing.Rate        // as reported by the system; zero if unknown
}

// Analyze reports on a recording.
func Analyze(rec *trace.Recording, opt Options) (*Report, error) {
	length := elapsed(rec)
	if length <= 0 {
		return nil, errors.New("a report needs at least two frames, at different times; record for longer")
	}
	r := &Report{
		File: Plain(opt.File), Format: rec.Format, Window: WindowOf(rec), Notes: slices.Clone(rec.Notes),
		Seconds: length, Sampled: rec.Sampled, ReportedHz: opt.Refresh.Float(), Vsync: Unknown,
		Misses: []Event{}, Early: []Event{}, Stalls: []Event{}, Spikes: []Event{},
	}
	for _, other := range opt.Others {
		r.Others = append(r.Others, WindowOf(other))
	}
	r.measureFrames(rec)
	if rec.Paced {
		r.countSteps(rec)
		r.countCauses(rec)
	}
	if !rec.Sampled {
		if err := r.measureScreen(rec, opt.Refresh); err != nil {
			return nil, err
		}
	}
	r.Findings = r.findings()
	return r, nil
}

// measureScreen judges from display times if there are any, and otherwise from
// the frames' starts.
func (r *Report) measureScreen(rec *trace.Recording, reported timing.Rate) (err error) {
	frames := shownFrames(rec)
	r.Displayed = frames != nil
	if !r.Displayed {
		if frames, err = pacedFrames(rec, reported); err != nil {
			return err
		}
	}
	r.Rates = findRates(frames, r.Displayed, r.ReportedHz)
	r.judgeVsync(frames, hasDecisions(rec))
	r.forgetCap(frames)
	if len(r.Rates) > 0 {
		r.RefreshHz = r.Rates[0].Hz
	}
	r.findMisses(frames)
	if len(frames) >= minFrames {
		r.findSpikes(frames)
	}
	if !r.Displayed {
		return nil
	}
	r.findFrozenScreen(frames)
	r.ScreenPlot = newSeries(r.Seconds)
	for _, f := range frames {
		r.ScreenPlot.add(f.at, ms(f.length))
		r.NeverShown += int(f.skipped)
	}
	return r.compareMethods(rec, reported)
}

// WindowOf names a recording.
func WindowOf(rec *trace.Recording) Window {
	return Window{shorten(Plain(rec.Process)), rec.PID, shorten(Plain(rec.SwapChain)), rec.Len()}
}

// eachRow calls f with each row and its moment in seconds, which does not go
// back when the clock does.
func eachRow(rec *trace.Recording, f func(i int, at float64, row trace.Row)) {
	var ns float64
	var before time.Duration
	for i := range rec.Len() {
		row := rec.Row(i)
		if i > 0 && row.CPU > before {
			ns += float64(row.CPU - before)
		}
		before = row.CPU
		f(i, ns/1e9, row)
	}
}

func elapsed(rec *trace.Recording) (seconds float64) {
	eachRow(rec, func(_ int, at float64, _ trace.Row) { seconds = at })
	return seconds
}

func ms(d time.Duration) float64 { return float64(d) / 1e6 }

func (r *Report) measureFrames(rec *trace.Recording) {
	lengths := make([]time.Duration, 0, rec.Len())
	r.CPUPlot = newSeries(r.Seconds)
	var total, before float64
	eachRow(rec, func(i int, at float64, row trace.Row) {
		if raw := row.Frame.Raw; i > 0 || rec.Sampled {
			lengths, total = append(lengths, raw), total+raw.Seconds()
			r.CPUPlot.add(before, ms(raw))
			if raw > StallLimit {
				r.Stalls = append(r.Stalls, Event{At: max(before, at-raw.Seconds()), Ms: ms(raw)})
			}
		}
		before = at
	})
	if total > 0 {
		r.FPS = float64(len(lengths)) / total
	}
	slices.Sort(lengths)
	rank := func(perMille int64) float64 { return ms(lengths[(int64(len(lengths))*perMille+999)/1000-1]) }
	r.FrameTime = Percentiles{ms(lengths[0]), rank(500), rank(900), rank(990), rank(999), rank(1000)}
	r.Even = near(rank(100), rank(500), 0.05) && near(rank(900), rank(500), 0.05)
}

// countSteps counts fractions of steps in the rate, so that a short run gives it exactly.
func (r *Report) countSteps(rec *trace.Recording) {
	r.Steps = &Steps{RateHz: rec.Header.StepRate.Float()}
	for i := range rec.Len() {
		r.Steps.Count += int64(rec.Row(i).Frame.Steps)
	}
	first, last := rec.Row(0).Frame, rec.Row(rec.Len()-1).Frame
	r.Steps.PerSecond = (float64(r.Steps.Count-int64(first.Steps)) + last.Alpha - first.Alpha) / r.Seconds
}

// median sorts the values and returns the middle one, or 0 for none.
func median(values []float64) float64 {
	slices.Sort(values)
	return quantile(values, 0.5)
}

// quantile returns the value that lies a share of the way through sorted ones, or
// 0 for none. It is never a mean of two: that may be a length which no frame had.
func quantile(sorted []float64, share float64) float64 {
	if len(sorted) == 0 {
		return 0
	}
	return sorted[int(share*float64(len(sorted)-1))]
}

// near reports whether a is within a share of b.
func near(a, b, share float64) bool { return math.Abs(a-b) <= share*b }
