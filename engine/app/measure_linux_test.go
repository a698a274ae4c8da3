package app_test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// These benchmarks time real windows, so each is one long run: use -benchtime 1x.

// noDebug measures an ordinary GL context.
const noDebug = "ISOTICK_GL_DEBUG="

// A swap is a row of the simulated vblank's log.
type swap struct{ submit, back, present time.Duration }

// swaps returns a row for each frame so far.
func (g *game) swaps() (rows []swap) {
	for line := range strings.Lines(string(g.read("vblank.csv"))) {
		var row swap
		if _, err := fmt.Sscanf(line, "%d,%d,%d\n", &row.submit, &row.back, &row.present); err == nil {
			rows = append(rows, row)
		}
	}
	return rows[1:] // the first is GLFW's own
}

// latency runs the probe, and returns the median time in ms from a poll to the screen, and the
// percentage of refreshes that were missed. It leaves out the first third of the frames.
func (s *server) latency(env []string, args string) (median, missed float64) {
	g := s.start(env, "-polls -work 2ms "+args)
	var polls, latencies []time.Duration
	for r, ok := g.next(); ok; r, ok = g.next() {
		polls = append(polls, r.Polls...)
	}
	g.finish()
	first := len(polls) / 3
	swaps := g.swaps()[first:]
	for i, poll := range polls[first:] {
		latencies = append(latencies, swaps[i].present-poll)
	}
	slices.Sort(latencies)
	refreshes := (swaps[len(swaps)-1].present - swaps[0].present).Seconds() * 60
	return latencies[len(latencies)/2].Seconds() * 1000, 100 * (1 - float64(len(swaps)-1)/refreshes)
}

// BenchmarkLatency compares a driver that waits in the swap with one that waits in the next frame's drawing.
func BenchmarkLatency(b *testing.B) {
	for _, flags := range []string{"", "-reports=false", "-low-latency", "-low-latency -reports=false"} {
		b.Run("flags="+flags, func(b *testing.B) {
			s := newServer(b)
			env := append(s.withVsync(60), noDebug, "VBLANK_QUEUE=1")
			for _, wait := range []string{"swap", "draw"} {
				median, missed := s.latency(append(env, "VBLANK_WAIT="+wait), "-frames 600 "+flags)
				b.ReportMetric(median, wait+"-ms")
				b.ReportMetric(missed, wait+"-missed-%")
			}
		})
	}
}

// BenchmarkHoveringLoad runs frames that cost 14 to 19 ms, against the same frames
// on the clock's raw deltas.
func BenchmarkHoveringLoad(b *testing.B) {
	for name, driver := range map[string][]string{
		"queue=1,reports": {"VBLANK_QUEUE=1"},
		"queue=0,blind":   {"VBLANK_REPORTS=off"},
	} {
		b.Run(name, func(b *testing.B) {
			s := newServer(b)
			env := append(append(s.withVsync(60), noDebug), driver...)
			rawError, rawRate := s.hover(append(env, probeVariable+"=raw deltas"))
			animationError, rate := s.hover(env)
			b.ReportMetric(rawError, "raw-ms")
			b.ReportMetric(animationError, "ms")
			b.ReportMetric(animationError/rawError, "ratio")
			b.ReportMetric(rawRate, "raw-fps")
			b.ReportMetric(rate, "fps")
		})
	}
}

// hover returns the mean animation error in ms, and the frame rate, by the simulated
// vblank's log. It leaves out the first 120 frames.
func (s *server) hover(env []string) (animationError, rate float64) {
	const first, frames = 120, 1000
	g := s.start(env, fmt.Sprint("-work 14ms -spread 5ms -trace t.csv -frames ", frames))
	for _, ok := g.next(); ok; _, ok = g.next() {
		continue
	}
	g.finish()
	rows, swaps := s.trace("t.csv"), g.swaps()
	for i := first; i < frames; i++ {
		now, before := rows.Row(i).Frame, rows.Row(i-1).Frame
		game := time.Duration((float64(now.Steps) + now.Alpha - before.Alpha) * float64(time.Second) / 60)
		animationError += (game - (swaps[i].present - swaps[i-1].present)).Abs().Seconds() * 1000
	}
	return animationError / (frames - first), (frames - first) / (swaps[frames-1].present - swaps[first-1].present).Seconds()
}

// stat returns a numeric field of the game's /proc/PID/stat, counted from 1.
func (g *game) stat(field int) float64 {
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", g.cmd.Process.Pid))
	if err != nil {
		g.t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(data), ") ")
	value, err := strconv.ParseFloat(strings.Fields(rest)[field-3], 64)
	if err != nil {
		g.t.Fatal(err)
	}
	return value
}

// BenchmarkIdleCPU measures cmd/hello where swaps do not block.
func BenchmarkIdleCPU(b *testing.B) {
	s := newServer(b)
	s.manage()
	if out, err := exec.Command("go", "build", "-o", s.path("hello"), "../../cmd/hello").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	g := &game{server: s, cmd: s.command(s.path("hello"), "-size", "320x240")}
	g.cmd.Env = append(g.cmd.Environ(), noDebug)
	s.background(g.cmd)
	id := s.do("xdotool", "search --sync --onlyvisible --name ^hello$")
	share := func() float64 {
		time.Sleep(time.Second)
		const user, system = 14, 15 // in hundredths of a second
		before, start := g.stat(user)+g.stat(system), time.Now()
		time.Sleep(20 * time.Second)
		return (g.stat(user) + g.stat(system) - before) / time.Since(start).Seconds()
	}
	b.ReportMetric(share(), "capped-%core")
	s.do("xdotool", "windowminimize "+id)
	b.ReportMetric(share(), "minimized-%core")
}
