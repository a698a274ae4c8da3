package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/isotick/isotick/cmd/frametrace/internal/analysis"
)

// These tests generate the kinds of file that real tools write. Times are in milliseconds.

var refreshRates = []float64{59.94, 75, 119.84, 144, 240}

// A shown frame starts, and appears at display. One that never does has 0.
type shown struct{ start, display float64 }

// onGrid returns frames that stay on a display for so many refreshes each.
func onGrid(hz float64, seed uint64, refreshes []int) []shown {
	rng := rand.New(rand.NewPCG(seed, 1))
	var frames []shown
	now := 1000.0
	for _, n := range refreshes {
		start := now + 0.02*rng.ExpFloat64()*1e3/hz
		now += float64(n) * 1e3 / hz
		frames = append(frames, shown{start, now + 0.005*rng.NormFloat64()*1e3/hz})
	}
	return frames
}

func steady(frames, refreshes int) []int { return slices.Repeat([]int{refreshes}, frames) }

// layout1 writes frames as PresentMon 1 does. Sync is the SyncInterval and AllowsTearing of all.
func layout1(process, sync string, frames []shown) string {
	var csv strings.Builder
	csv.WriteString("Application,ProcessID,SwapChainAddress,SyncInterval,AllowsTearing,Dropped,TimeInSeconds,MsInPresentAPI,MsUntilDisplayed\n")
	for i, f := range frames[:len(frames)-1] {
		present, dropped, until := f.start+0.5, 1, 0.0
		if f.display > 0 {
			dropped, until = 0, f.display-present
		}
		fmt.Fprintf(&csv, "%s,%d,0x1,%s,%d,%.6f,%.3f,%.3f\n", process, len(process), sync, dropped, present/1e3, frames[i+1].start-present, until)
	}
	return csv.String()
}

const vsyncOn, vsyncOff, tearing, unstated = "1,0", "0,0", "0,1", "-1,0"

type verdict struct{ analysis.Report }

func judge(t *testing.T, file string, flags ...string) verdict {
	t.Helper()
	var v verdict
	if err := json.Unmarshal([]byte(succeed(t, file, append([]string{"report", "-json"}, flags...)...)), &v); err != nil {
		t.Fatal(err)
	}
	return v
}

func (v verdict) kinds() []string {
	var kinds []string
	for _, f := range v.Findings {
		kinds = append(kinds, f.Kind)
	}
	return kinds
}

func (v verdict) finds(kind string) bool { return slices.Contains(v.kinds(), kind) }
func (v verdict) at(hz float64) bool     { return len(v.Rates) == 1 && math.Abs(v.RefreshHz/hz-1) < 1e-4 }

func (v verdict) String() string {
	return fmt.Sprintf("%s of %q: rates %v, vsync %s, %d missed, %d early, %d spikes, %d stalls, findings %v",
		v.Format, v.Process, v.Rates, v.Vsync, v.Missed, len(v.Early), len(v.Spikes), len(v.Stalls), v.kinds())
}

func TestCoarseStartsGiveWayToFrameTimes(t *testing.T) {
	for _, hz := range refreshRates {
		for _, c := range []struct {
			from, unit float64
			lost       int // rows, in the middle
		}{{0, 1e3, 0}, {95_000, 1e3, 0}, {0, 1, 0}, {0, 1e3, 150}} {
			var csv strings.Builder
			csv.WriteString("Application,ProcessID,SyncInterval,MsUntilDisplayed,CPUStartTime,MsBetweenAppStart,MsCPUBusy\n")
			for i := range 2000 {
				if i < 1000 || i >= 1000+c.lost {
					fmt.Fprintf(&csv, "game.exe,7,1,2.0000,%.4g,%.4f,2.0000\n", (c.from+float64(i)*1e3/hz)/c.unit, 1e3/hz)
				}
			}
			if v := judge(t, csv.String()); !v.at(hz) || v.Vsync != analysis.Held || v.Missed+len(v.Spikes) != 0 || len(v.Stalls) != min(c.lost, 1) {
				t.Errorf("%v Hz, %+v: %v", hz, c, v)
			}
		}
	}
}

// composed returns frames at an even rate, of which a compositor shows the latest at each refresh.
func composed(hz, fps float64, n int) []shown {
	frames := make([]shown, n)
	refresh := func(i int) float64 { return math.Ceil((float64(i)+1.3)/fps*hz) * 1e3 / hz }
	for i := range frames {
		frames[i].start = float64(i) * 1e3 / fps
		if refresh(i) < refresh(i+1) {
			frames[i].display = refresh(i)
		}
	}
	return frames
}

func TestUnsyncedFramesShowTheTrueRate(t *testing.T) {
	for _, hz := range refreshRates {
		// At two thirds of the rate, just half of the frames last one refresh, and half last two.
		for _, share := range []float64{0.29, 0.4, 0.45, 0.64, 2.0 / 3, 0.97, 1.5} {
			v := judge(t, layout1("game.exe", vsyncOff, composed(hz, share*hz, 700)))
			if !v.at(hz) || v.Vsync != analysis.Off || v.Missed != 0 || !v.finds("vsync-off") || v.finds("lower-rate") {
				t.Errorf("%.2f of %v Hz: %v", share, hz, v)
			}
		}
	}
}

func TestIdleGapsDoNotHideTheRate(t *testing.T) {
	for seed, hz := range refreshRates {
		gap := int(0.4 * hz)
		refreshes := slices.Concat([]int{3, 1, 3}, steady(20, 1), []int{gap}, steady(20, 1), []int{2, gap, 1, 3}, steady(9, 1), []int{gap}, steady(7, 2), steady(45, 1))
		frames := onGrid(hz, uint64(seed), refreshes)
		for i, n := range refreshes {
			if n == gap { // the display times round a gap are less exact
				frames[i-1].display += 80 / hz
				frames[i].display += 25 / hz
			}
		}
		for _, sync := range []string{vsyncOn, unstated} {
			v := judge(t, layout1("dwm.exe", sync, frames))
			if math.Abs(v.RefreshHz/hz-1) > 1e-3 || v.Vsync != analysis.Held || !slices.Equal(v.kinds(), []string{"compositor"}) {
				t.Errorf("%v Hz, sync %s: %v", hz, sync, v)
			}
		}
	}
}

func TestMangoHudsFirstSampleIsNoStall(t *testing.T) {
	for _, uptime := range []float64{1247, 90 * 86400} {
		log := fmt.Sprintf("fps,frametime,elapsed\n%g,%.0f,312000000\n", 1/uptime, uptime*1e6)
		for i := range 40 {
			log += fmt.Sprintf("59.9,16694,%d\n", (412+100*i)*1e6)
		}
		if v := judge(t, log); len(v.Stalls) != 0 || math.Abs(v.FPS-59.9) > 0.01 {
			t.Errorf("%v, %v fps", v, v.FPS)
		}
		if v := judge(t, log+"2,500000,4900000000\n"); len(v.Stalls) != 1 {
			t.Errorf("with a true stall: %v", v)
		}
	}
}

func TestEvenFramesWithVsyncOffAreACap(t *testing.T) {
	for seed, fps := range refreshRates {
		for _, sync := range []string{vsyncOff, tearing} {
			file := layout1("game.exe", sync, onGrid(fps, uint64(seed), steady(600, 1)))
			if v := judge(t, file); v.Vsync != analysis.Off || !v.VsyncStated || v.RefreshHz != 0 || !v.finds("capped") {
				t.Errorf("%v fps, sync %s: %v", fps, sync, v)
			}
		}
	}
}

func TestStatedIntervalGivesTheRate(t *testing.T) {
	if v := judge(t, layout1("game.exe", "2,0", onGrid(144, 1, steady(400, 2)))); !v.at(144) || v.Vsync != analysis.Held || v.Missed != 0 {
		t.Error(v)
	}
}

func TestOddFramesAtALowerRateAreListed(t *testing.T) {
	for seed, hz := range refreshRates {
		for _, c := range []struct {
			cadence, every int
			odd            []int
		}{
			{3, 60, []int{1, 2, 4, 5}}, {3, 12, []int{1, 2, 4, 5}}, {3, 7, []int{1, 5, 2, 4}}, {3, 7, []int{1, 5}},
			{2, 150, []int{3, 4}}, {2, 8, []int{3, 4}}, {4, 50, []int{5, 3}},
		} {
			refreshes := steady(700, c.cadence)
			var missed, early int
			for i := 1; i*c.every < len(refreshes)-10; i++ {
				n := c.odd[i%len(c.odd)]
				refreshes[i*c.every] = n
				missed, early = missed+max(n-c.cadence, 0), early+min(max(c.cadence-n, 0), 1)
			}
			v := judge(t, layout1("game.exe", unstated, onGrid(hz, uint64(seed), refreshes)))
			if !v.at(hz) || v.Missed != missed || len(v.Early) != early || !v.finds("lower-rate") || !v.finds("missed") {
				t.Errorf("%v Hz, %+v: %v; want %d missed and %d early", hz, c, v, missed, early)
			}
		}
	}
}

func TestOneLateFrameIsListedThoughItProvesNoRate(t *testing.T) {
	file := layout1("game.exe", unstated, onGrid(60, 1, slices.Concat(steady(200, 2), []int{3}, steady(200, 2))))
	if v := judge(t, file); len(v.Spikes) != 1 || math.Abs(v.Spikes[0].Ms-50) > 1 {
		t.Error(v)
	}
}

func TestThirtyFramesASecondMissNothing(t *testing.T) {
	for seed, hz := range []float64{60, 120, 240, 360} {
		file := layout1("game.exe", unstated, onGrid(hz, uint64(seed), steady(600, int(hz/30))))
		for _, file := range []string{file, strings.Replace(file, "MsUntilDisplayed", "Other", 1)} {
			if v := judge(t, file, "-refresh", fmt.Sprint(hz)); !v.at(hz) || v.Vsync != analysis.Held || v.Missed != 0 {
				t.Errorf("%v Hz, display times %v: %v", hz, v.Displayed, v)
			}
		}
	}
}

func TestFrozenScreenIsAStall(t *testing.T) {
	frames := onGrid(60, 1, steady(900, 1))
	for i := range 20 {
		frames[400+i].display = 0
	}
	if v := judge(t, layout1("game.exe", vsyncOn, frames)); len(v.Stalls) != 1 || math.Abs(v.Stalls[0].Ms-350) > 1 {
		t.Error(v)
	}
}

func TestThinEvidenceGetsNoAdvice(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var uneven []shown
	for now := 0.0; len(uneven) < 600; now += 13 + 8*rng.Float64() {
		uneven = append(uneven, shown{now, now + 10})
	}
	for name, c := range map[string]struct {
		file, want string
	}{
		"few frames":           {layout1("a", unstated, uneven[:60]), "too short to judge"},
		"no display times":     {strings.Replace(layout1("a", unstated, uneven), "MsUntilDisplayed", "Other", 1), "too little evidence"},
		"vsync on and no grid": {layout1("a", vsyncOn, uneven), "may be variable"},
	} {
		if v, text := judge(t, c.file), succeed(t, c.file, "report"); len(v.Findings) > 0 || !strings.Contains(strings.Join(strings.Fields(text), " "), c.want) {
			t.Errorf("%s: %s", name, text)
		}
	}
}

func TestProcessNamedLikeAComment(t *testing.T) {
	_, other, _ := strings.Cut(layout1("tool.exe", vsyncOn, onGrid(60, 1, steady(30, 1))), "\n")
	for _, name := range []string{"#Racer.exe", "//Racer.exe"} {
		if v := judge(t, layout1(name, vsyncOn, onGrid(60, 1, steady(100, 1)))+"# a true comment, with a comma\n"+other); v.Process != name || v.Frames != 97 {
			t.Errorf("%s: %v", name, v)
		}
	}
}

func TestCapFrameXJSONReadsLikeItsCSV(t *testing.T) {
	frames := composed(60, 90, 300)
	csv := layout1("game.exe", vsyncOff, frames)
	lines := strings.Fields(csv)
	var arrays []string
	for i, name := range strings.Split(lines[0], ",")[3:] {
		var values []string
		for _, line := range lines[1:] {
			values = append(values, strings.Split(line, ",")[3+i])
		}
		array := strings.Join(values, ",\r\n")
		if name == "Dropped" {
			array = strings.NewReplacer("0", "false", "1", "true").Replace(array)
		}
		arrays = append(arrays, fmt.Sprintf("%q:[%s]", name, array))
	}
	run := `{"CaptureData":{"PcLatency":["NaN"],"QPCTime":null,` + strings.Join(arrays, ",") + "}}"
	file := func(runs string) string {
		return "\ufeff" + `{"Info":{"ProcessName":"game.exe"},"Runs":[` + runs + "]}"
	}

	if got, want := succeed(t, file(run), "pace"), succeed(t, csv, "pace"); got != want {
		t.Errorf("got\n%.400s\nwant\n%.400s", got, want)
	}
	if v := judge(t, file(run+","+run), "-swapchain", "run2"); v.Format != "CapFrameX" || v.Process != "game.exe" || !v.at(60) || !v.VsyncStated || len(v.Others) != 1 {
		t.Error(v)
	}
	for text, want := range map[string]string{
		file(run)[:2000]: "not a whole CapFrameX capture",
		file(strings.Replace(run, `"Dropped":[`, `"Dropped":[true,`, 1)): "run 1: TimeInSeconds has 299 values, but another column has 300",
	} {
		if r := frametrace(strings.NewReader(text), "report"); r.status != 1 || !strings.Contains(r.err, want) {
			t.Errorf("got %q, want %q", r.err, want)
		}
	}
}

func TestFrameViewIsNamed(t *testing.T) {
	file := strings.NewReplacer("Application,", "Application,GPU,CPU,Resolution,", "game.exe,", "game.exe,A GPU,A CPU,1920x1080,").
		Replace(layout1("game.exe", vsyncOn, onGrid(60, 1, steady(200, 1))))
	if v := judge(t, file); v.Format != "FrameView" || !v.at(60) {
		t.Error(v)
	}
}

func TestWrongUnitIsNamed(t *testing.T) {
	for _, fps := range []float64{30, 60, 360} {
		for unit, perSecond := range map[string]float64{"seconds": 1, "milliseconds": 1e3, "microseconds": 1e6} {
			for column, scales := range map[string][2]float64{"cpu_ns": {perSecond, perSecond}, "display_ns": {1e9, perSecond}} {
				file := "cpu_ns,display_ns\n"
				for i := range 400 {
					file += fmt.Sprintf("%f,%f\n", float64(i)/fps*scales[0], float64(i+1)/fps*scales[1])
				}
				if r := frametrace(strings.NewReader(file), "report"); r.status != 1 || !strings.Contains(r.err, column) || !strings.Contains(r.err, "be in "+unit) {
					t.Errorf("%s in %s at %v fps: %q", column, unit, fps, r.err)
				}
			}
		}
	}
}

func TestRateOutOfRangeIsUnknown(t *testing.T) {
	r := frametrace(strings.NewReader(plainTrace(100)), "report", "-refresh", "2000")
	if r.status != 0 || !strings.Contains(r.err, "from 5 to 800 Hz") || !strings.Contains(r.out, "none reported") {
		t.Errorf("got %+v", r)
	}
}
