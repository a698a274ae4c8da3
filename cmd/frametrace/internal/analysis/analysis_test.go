package analysis

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/isotick/isotick/timing"
	"github.com/isotick/isotick/timing/trace"
)

// scene writes a plain trace from a model of a display. Times are in ns.
type scene struct {
	rng   *rand.Rand
	noise float64 // the mean lateness of a wake-up
	now   float64
	csv   strings.Builder
}

func newScene(seed uint64, noise float64) *scene {
	s := &scene{rng: rand.New(rand.NewPCG(seed, 0)), noise: noise}
	s.csv.WriteString("cpu_ns,display_ns\n")
	return s
}

// frame adds one that starts at the last display time, and appears after length.
func (s *scene) frame(length float64) {
	late := min(s.rng.ExpFloat64()*s.noise, 0.9*length)
	fmt.Fprintf(&s.csv, "%.0f,%.0f\n", s.now+late, s.now+length+s.rng.Float64()*s.noise/10)
	s.now += length
}

// vsync adds n frames that take a number of refreshes each.
func (s *scene) vsync(hz float64, n, refreshes int) *scene {
	for range n {
		s.frame(float64(refreshes) * 1e9 / hz)
	}
	return s
}

// composed adds n frames at fps, of which a compositor shows the latest at each refresh.
func (s *scene) composed(hz, fps float64, n int) *scene {
	refresh := func(t float64) float64 { return math.Ceil(t*hz/1e9) * 1e9 / hz }
	for range n {
		done := s.now + 1e9/fps
		if shown := refresh(done); shown == refresh(done+1e9/fps) {
			fmt.Fprintf(&s.csv, "%.0f,\n", s.now)
		} else {
			fmt.Fprintf(&s.csv, "%.0f,%.0f\n", s.now, shown)
		}
		s.now = done
	}
	return s
}

// free adds n frames that appear when they are ready.
func (s *scene) free(length, spread float64, n int) *scene {
	for range n {
		s.frame(length * (1 + spread*(2*s.rng.Float64()-1)))
	}
	return s
}

func analyze(t *testing.T, csv string, reported timing.Rate) *Report {
	t.Helper()
	all, err := trace.Read(strings.NewReader(csv))
	if err != nil {
		t.Fatal(err)
	}
	r, err := Analyze(all[0], Options{Refresh: reported})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func (s *scene) report(t *testing.T, reportedHz int) *Report {
	t.Helper()
	return analyze(t, s.csv.String(), timing.Hz(reportedHz))
}

func (r *Report) found(kind string) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Kind == kind })
}

func TestRateAndMissesAtAnyRateAndCadence(t *testing.T) {
	for seed := range uint64(80) {
		s := newScene(seed, 0)
		hz, cadence := 48+452*s.rng.Float64()*s.rng.Float64(), 1+s.rng.IntN(3)
		s.noise = 0.1 * s.rng.Float64() * 1e9 / hz
		var want []Event
		for range 4 {
			s.vsync(hz, 150+s.rng.IntN(300), cadence)
			missed := 1 + s.rng.IntN(3)
			want = append(want, Event{At: s.now / 1e9, Refreshes: missed})
			s.vsync(hz, 1, cadence+missed)
		}
		r := s.vsync(hz, 100, cadence).report(t, int(hz+0.5))
		same := func(got, want Event) bool {
			return got.Refreshes == want.Refreshes && math.Abs(got.At-want.At) < float64(cadence+1)/hz
		}
		if r.Vsync != Held || !near(r.RefreshHz, hz, 5e-6) || len(r.Rates) != 1 ||
			!slices.EqualFunc(r.Misses, want, same) || r.found("lower-rate") != (cadence > 1) {
			t.Errorf("seed %d, %.4f Hz at cadence %d: vsync %s, rates %v, misses %v, want %v", seed, hz, cadence, r.Vsync, r.Rates, r.Misses, want)
		}
	}
}

func TestNoRateIsFoundWhereThereIsNone(t *testing.T) {
	for seed := range uint64(80) {
		s := newScene(seed, 20e3)
		length, spread := 2e6+20e6*s.rng.Float64(), 0.02+0.3*s.rng.Float64()
		if r := s.free(length, spread, 1500).report(t, 60); r.Vsync != Off || r.RefreshHz != 0 || r.Missed != 0 || !r.found("no-beat") {
			t.Errorf("seed %d, %.1f ms ± %.0f%%: vsync %s, rates %v", seed, length/1e6, 100*spread, r.Vsync, r.Rates)
		}
	}
}

func TestShortRecordingsProveNoRateByChance(t *testing.T) {
	for seed := range uint64(100) {
		s := newScene(seed, 20e3)
		if r := s.free(2e6+20e6*s.rng.Float64(), 0.04+0.3*s.rng.Float64(), 30+s.rng.IntN(90)).report(t, 0); r.Vsync != Unknown || r.RefreshHz != 0 {
			t.Errorf("seed %d: vsync %s, rates %v", seed, r.Vsync, r.Rates)
		}
	}
}

func TestCompositorShowsTheRateWithVsyncOff(t *testing.T) {
	for _, fps := range []float64{23, 37, 45, 58, 61.5, 90, 119.88, 333} {
		r := newScene(1, 0).composed(59.94, fps, 3000).report(t, 0)
		if r.Vsync != Off || !near(r.RefreshHz, 59.94, 1e-6) || !r.found("vsync-off") || (r.NeverShown > 0) != (fps > 60) {
			t.Errorf("%v fps: vsync %s, rates %v, %d never shown", fps, r.Vsync, r.Rates, r.NeverShown)
		}
	}
}

func TestChangesOfCadenceAreNotMissesOrRates(t *testing.T) {
	for seed := range uint64(40) {
		s := newScene(seed, 200e3)
		for i := range 8 {
			s.vsync(59.94, 130+s.rng.IntN(400), 1+i%2)
		}
		if r := s.report(t, 0); len(r.Rates) != 1 || !near(r.RefreshHz, 59.94, 5e-6) || r.Missed != 0 || !r.found("lower-rate") {
			t.Errorf("seed %d: rates %v, misses %v", seed, r.Rates, r.Misses)
		}
	}
}

func TestSlipsAtHalfRateRevealAnUnreportedRate(t *testing.T) {
	s := newScene(1, 200e3)
	for range 3 {
		s.vsync(144, 300, 2).vsync(144, 1, 3)
	}
	if r := s.vsync(144, 300, 2).report(t, 0); !near(r.RefreshHz, 144, 5e-6) || r.Missed != 3 {
		t.Errorf("rates %v, misses %v", r.Rates, r.Misses)
	}
}

func TestChangeOfMonitor(t *testing.T) {
	for seed, pair := range [][2]float64{{60, 165}, {60, 75}, {90, 60}, {60, 144}, {144, 120}, {144, 165}, {100, 60}, {240, 144}} {
		from, to := pair[0], pair[1]
		for _, before := range []int{1200, 1230, 1260, 1290} {
			r := newScene(uint64(seed), 200e3).vsync(from, before, 1).vsync(to, 400, 1).report(t, int(from))
			if len(r.Rates) != 2 || !near(r.Rates[0].Hz, from, 1e-3) || !near(r.Rates[1].Hz, to, 1e-3) ||
				math.Abs(r.Rates[1].From-float64(before)/from) > 0.3 || r.Missed != 0 || !r.found("rate-change") || r.found("wrong-rate") {
				t.Errorf("%v after %d frames: rates %v, %d missed, findings %v", pair, before, r.Rates, r.Missed, r.Findings)
			}
		}
	}
}

func TestVsyncLostHalfway(t *testing.T) {
	r := newScene(1, 200e3).vsync(60, 600, 1).free(10e6, 0.2, 1000).report(t, 60)
	if r.Vsync != Partly || math.Abs(r.VsyncShare-0.5) > 0.02 || !r.found("vsync-lost") {
		t.Errorf("vsync %s for %.2f of the time", r.Vsync, r.VsyncShare)
	}
}

func TestWrongReportedRate(t *testing.T) {
	for reported, wrong := range map[int]bool{59: false, 60: false, 0: false, 144: true, 50: true} {
		if r := newScene(1, 200e3).vsync(59.94, 600, 1).report(t, reported); r.found("wrong-rate") != wrong || !near(r.RefreshHz, 59.94, 5e-6) {
			t.Errorf("reported as %d: rates %v, findings %v", reported, r.Rates, r.Findings)
		}
	}
}

func TestStallIsNeitherAMissNorAnError(t *testing.T) {
	r := newScene(1, 0).vsync(60, 300, 1).vsync(60, 1, 120).vsync(60, 300, 1).report(t, 60)
	if len(r.Stalls) != 1 || math.Abs(r.Stalls[0].At-5) > 1e-6 || math.Abs(r.Stalls[0].Ms-2000) > 1e-3 || !r.found("stalls") {
		t.Errorf("stalls %v, want one of 2000 ms at 5 s", r.Stalls)
	}
	if raw := r.Animation[0]; r.Missed != 0 || r.Vsync != Held || raw.WorstUs > 0.01 || raw.DriftMs != 0 {
		t.Errorf("missed %d, vsync %s, raw deltas worst %v µs and drift %v ms", r.Missed, r.Vsync, raw.WorstUs, raw.DriftMs)
	}
}

func TestSpikes(t *testing.T) {
	r := newScene(1, 0).free(5e6, 0.2, 400).free(30e6, 0, 1).free(5e6, 0.2, 400).report(t, 0)
	if len(r.Spikes) != 1 || math.Abs(r.Spikes[0].Ms-30) > 1e-3 || !r.found("spikes") {
		t.Errorf("spikes %v, want one of 30 ms", r.Spikes)
	}
}

func TestAnimationErrorAndDrift(t *testing.T) {
	// Frames of 16.7 ms, every other one woken 0.5 ms late.
	csv := "cpu_ns,display_ns\n"
	for i := range int64(2000) {
		csv += fmt.Sprintf("%d,%d\n", i*16_700_000+i%2*500_000, (i+1)*16_700_000)
	}
	r := analyze(t, csv, timing.Rate{})
	raw, rounded, isotick := r.Animation[0], r.Animation[1], r.Animation[2]
	if !near(raw.MeanUs, 500, 1e-9) || !near(raw.WorstUs, 500, 1e-9) || raw.DriftMs != 0 {
		t.Errorf("raw deltas: %v µs, worst %v, drift %v ms", raw.MeanUs, raw.WorstUs, raw.DriftMs)
	}
	// Rounding loses a thirtieth of a millisecond in each of the 1,800 frames between the two medians.
	if rounded.AssumedHz != 60 || !near(rounded.MeanUs, 100.0/3, 1e-6) || math.Abs(rounded.DriftMs+60) > 0.1 {
		t.Errorf("rounding to %v Hz: %v µs, drift %v ms", rounded.AssumedHz, rounded.MeanUs, rounded.DriftMs)
	}
	if isotick.MeanUs > 100 || math.Abs(isotick.DriftMs) > 17 || !r.found("jitter") || !r.found("rounding-drift") {
		t.Errorf("isotick: %v µs, drift %v ms; findings %v", isotick.MeanUs, isotick.DriftMs, r.Findings)
	}
}

func TestPercentiles(t *testing.T) {
	csv, now := "cpu_ns\n0\n", int64(0)
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(1000) {
		now += int64(i+1) * 100_000
		csv += fmt.Sprintln(now)
	}
	if got, want := analyze(t, csv, timing.Rate{}).FrameTime, (Percentiles{0.1, 50, 90, 99, 99.9, 100}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// engineTrace has 600 frames at 50 Hz with one miss, and the given steps to a refresh.
func engineTrace(mode timing.Mode, steps int) string {
	var csv strings.Builder
	csv.WriteString("# step_hz: 100\ncpu_ns,refreshes,steps,alpha,mode,delta_ns\n0,0,0,0,free,0\n")
	var now int64
	for i := 1; i < 600; i++ {
		k := 1
		if i == 101 {
			k = 2
		}
		now += int64(k) * 20e6
		fmt.Fprintf(&csv, "%d,%d,%d,0,%v,%d\n", now, k, k*steps, mode, k*20e6)
	}
	return csv.String()
}

func TestEngineTraceIsJudgedByItsOwnDecisions(t *testing.T) {
	r := analyze(t, engineTrace(timing.Locked, 2), timing.Hz(50))
	if r.Vsync != Held || !near(r.RefreshHz, 50, 1e-9) || len(r.Misses) != 1 || r.Misses[0] != (Event{2, 40, 1}) || r.Animation != nil {
		t.Errorf("vsync %s, rates %v, misses %v", r.Vsync, r.Rates, r.Misses)
	}
	if *r.Steps != (Steps{1200, 100, 100}) || r.found("speed") {
		t.Errorf("steps %+v, findings %v", *r.Steps, r.Findings)
	}
	if r := analyze(t, engineTrace(timing.Locked, 1), timing.Rate{}); r.Vsync != Steady || !r.found("speed") {
		t.Errorf("at half speed with no reported rate: vsync %s, findings %v", r.Vsync, r.Findings)
	}
	// A loop that caps its own frames, as under Xvfb, starts out with no beat.
	capped := strings.Replace(engineTrace(timing.Locked, 2), "locked", "free", 70)
	if r := analyze(t, capped, timing.Rate{}); r.Vsync != Steady || r.found("vsync-lost") {
		t.Errorf("capped: vsync %s, findings %v", r.Vsync, r.Findings)
	}
	if r := analyze(t, engineTrace(timing.Free, 2), timing.Hz(50)); r.Vsync != Off || r.Missed != 0 {
		t.Errorf("in free mode: vsync %s, %d missed", r.Vsync, r.Missed)
	}
}

func TestFrameStartsAloneGiveTheRate(t *testing.T) {
	s := newScene(1, 100e3).vsync(59.94, 1200, 1)
	r := analyze(t, strings.Replace(s.csv.String(), "display_ns", "other", 1), timing.Hz(60))
	if r.Displayed || r.Vsync != Held || !near(r.RefreshHz, 59.94, 50e-6) {
		t.Errorf("vsync %s, rates %v", r.Vsync, r.Rates)
	}
}

func TestTooFewFrames(t *testing.T) {
	if r := newScene(1, 0).vsync(60, 5, 1).report(t, 60); r.Vsync != Unknown {
		t.Errorf("vsync %s on five frames", r.Vsync)
	}
}

func TestWildTimesGiveFiniteFigures(t *testing.T) {
	for seed := range uint64(150) {
		rng := rand.New(rand.NewPCG(seed, 0))
		wild := func() int64 { return int64(math.Pow(10, 15*rng.Float64())-2) * int64(1-2*(rng.IntN(8)/7)) }
		var csv strings.Builder
		csv.WriteString([]string{"cpu_ns,display_ns", "cpu_ns,a", "cpu_ns,a"}[seed%3] + []string{",b,c,d,e,f\n", ",refreshes,steps,alpha,mode,delta_ns\n"}[seed%2])
		var now, step int64 = 0, 1e6
		for i := range 30 + rng.IntN(400) {
			if i > 5 && rng.IntN(100) == 0 {
				step = max(wild(), 0)
			}
			length, refreshes := step*int64(1+rng.IntN(30)/28), rng.IntN(3)
			if rng.IntN(40) == 0 {
				length, refreshes = wild(), rng.IntN(1<<30)
			}
			now += length
			fmt.Fprintf(&csv, "%d,%d,%d,1,0.5,locked,%d\n", now, now+step, refreshes, length)
		}
		r := analyze(t, csv.String(), timing.Hz(rng.IntN(3)*250))
		if _, err := json.Marshal(r); err != nil || r.Missed < 0 || r.VsyncShare < 0 || r.VsyncShare > 1 {
			t.Errorf("seed %d: %v, %d missed, vsync for %v of the time", seed, err, r.Missed, r.VsyncShare)
		}
	}
}
