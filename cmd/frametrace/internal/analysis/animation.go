package analysis

import (
	"math"

	"github.com/isotick/isotick/timing"
	"github.com/isotick/isotick/timing/trace"
)

// A Method is how one way of keeping game time would have done on the frames.
//
// Animation error is the game time between two shown frames less the time
// between their appearances. Drift is what game time gained on the clock, from
// the second twentieth of the frames to the last. Slip is how far a moving object
// is drawn from an [eye] that follows it. All leave out the first twentieth, in
// which a timer may settle, and stalls.
type Method struct {
	Name string `json:"method"`
	// AssumedHz is the refresh rate that the method was given, or 0 for none.
	AssumedHz float64 `json:"assumed_hz"`
	MeanUs    float64 `json:"mean_error_us"`
	WorstUs   float64 `json:"worst_error_us"`
	SlipMs    float64 `json:"slip_ms"`
	DriftMs   float64 `json:"drift_ms"`

	Plot Series `json:"-"` // the error, in milliseconds
}

// The methods, in their order in a report.
const (
	RawDeltas = "raw"
	Rounding  = "rounded"
	Isotick   = "isotick"
)

// compareMethods replays the frames' starts through each method. Where no rate
// was reported they get the measured one in whole hertz, as GLFW would give it.
func (r *Report) compareMethods(rec *trace.Recording, reported timing.Rate) error {
	if reported.IsZero() && r.RefreshHz > 0 {
		reported = timing.Hz(int(math.Round(r.RefreshHz)))
	}
	stepRate := timing.Hz(60)
	pacer, err := timing.NewPacer(timing.Config{StepRate: stepRate, Refresh: reported})
	if err != nil {
		return err
	}
	roundTo := reported
	if roundTo.IsZero() {
		roundTo = timing.Hz(60) // what such timers fall back on
	}
	period, step, alpha := 1e9/roundTo.Float(), 1e9/stepRate.Float(), 0.0
	methods := []struct {
		Method
		delta func(trace.Row) float64
	}{
		{Method{Name: RawDeltas}, func(row trace.Row) float64 { return float64(row.Frame.Raw) }},
		{Method{Name: Rounding, AssumedHz: roundTo.Float()}, func(row trace.Row) float64 {
			return math.Round(float64(row.Frame.Raw)/period) * period
		}},
		{Method{Name: Isotick, AssumedHz: reported.Float()}, func(row trace.Row) float64 {
			frame := pacer.Frame(timing.Reading(row.CPU))
			steps := float64(frame.Steps) + frame.Alpha - alpha
			alpha = frame.Alpha
			return steps * step
		}},
	}
	for _, m := range methods {
		m.Plot = newSeries(r.Seconds)
		if m.score(rec, m.delta) {
			r.Animation = append(r.Animation, m.Method)
		}
	}
	return nil
}

// score plays the frames, with delta giving the nanoseconds of game time that
// each adds. It reports false if no two shown frames can be compared.
func (m *Method) score(rec *trace.Recording, delta func(trace.Row) float64) bool {
	var (
		settle      = max(rec.Len()/20, 1)
		early, late []float64 // game time's lead on the clock
		lead, sum   float64
		count       int
		last        trace.Row // the last shown frame
		since       float64   // the game time since then
		viewer      eye
	)
	eachRow(rec, func(i int, at float64, row trace.Row) {
		if d := delta(row); row.Frame.Raw > StallLimit {
			last.Shown = false
		} else {
			since, lead = since+d, lead+d-float64(row.Frame.Raw)
		}
		if i < settle {
			return
		}
		if i < 2*settle {
			early = append(early, lead)
		}
		if i >= rec.Len()-settle {
			late = append(late, lead)
		}
		if !row.Shown {
			return
		}
		if shownFor := row.Display - last.Display; last.Shown && shownFor.Abs() <= StallLimit {
			miss := since - float64(shownFor)
			sum, count = sum+math.Abs(miss), count+1
			m.WorstUs = max(m.WorstUs, math.Abs(miss)/1e3)
			m.Plot.add(at, miss/1e6)
			viewer.watch(float64(max(shownFor, 0)), since)
		} else {
			viewer.following = false
		}
		last, since = row, 0
	})
	if count == 0 {
		return false
	}
	m.SlipMs = viewer.slip() / 1e6
	m.MeanUs, m.DriftMs = sum/float64(count)/1e3, (median(late)-median(early))/1e6
	return true
}
