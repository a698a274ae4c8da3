package app_test

import (
	"bytes"
	"math"
	"math/bits"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/timing"
)

// lockedAt is met once the pacer has measured about that rate.
func lockedAt(hz float64) func(report) bool {
	return func(r report) bool {
		return r.Stats.Timing.Mode == timing.Locked && math.Abs(r.Stats.Timing.Measured/hz-1) < 0.005
	}
}

// isRate allows for xrandr, which rounds a mode's pixel clock.
func isRate(r timing.Rate, hz float64) bool { return math.Abs(r.Float()-hz) < 0.001 }

func TestARealWindowOnABlockingVblank(t *testing.T) {
	s := newServer(t)
	g := s.start(s.withVsync(59.94), "-frames 300 -cadence 1 -trace t.csv")
	g.finish()

	// A frame that the clock timed at about one refresh must get exactly one.
	// Others are the machine's own misses and stalls, and what follows them. Where
	// the machine is so busy that those are frequent, their time is evened out.
	const period = 16683350 * time.Nanosecond
	rows := s.trace("t.csv")
	var steps, onTime, exact int
	var slow uint64 // a bit for each of the last 64 frames
	for i := range rows.Len() {
		f := rows.Row(i).Frame
		if slow <<= 1; f.Refreshes != 1 {
			slow |= 1
		}
		fallsBehind := bits.OnesCount64(slow) >= 3
		if steps += f.Steps; (f.Raw - period).Abs() < period/4 {
			if onTime++; f.Refreshes == 1 && (fallsBehind || (f.Delta-period).Abs() < period/100) {
				exact++
			}
		}
	}
	t.Logf("%d frames on time, %d of them issued one period", onTime, exact)
	if rows.Len() != 300 || !isRate(rows.Header.Refresh, 59.94) || onTime < 100 || exact < onTime*3/4 {
		t.Errorf("of %d frames at a reported %v Hz, %d were on time and %d exact", rows.Len(), rows.Header.Refresh, onTime, exact)
	}
	played := rows.Row(rows.Len()-1).CPU - g.last.Stats.Timing.Dropped
	if rate := float64(steps) / played.Seconds(); math.Abs(rate-60) > 2 {
		t.Errorf("it ran %.2f steps a second", rate)
	}
}

func TestSwapsThatDoNotBlockAreCapped(t *testing.T) {
	g := newServer(t).start(nil, "-size 160x120")
	g.until("the cap", func(r report) bool { return r.Stats.FrameCap == timing.Hz(60) })
	if fps, steps := g.rates(2 * time.Second); fps > 90 || math.Abs(steps-60) > 4 {
		t.Errorf("%.1f frames and %.1f steps a second", fps, steps)
	}
	g.stop()
}

func TestTheLoopStaysOnTheMainThreadUnderGarbage(t *testing.T) {
	g := newServer(t).start(nil, "-churn -vsync=false")
	g.until("collections", func(r report) bool { return r.Stats.GCCycles > 30 })
	if g.stop(); g.last.Hopped {
		t.Error("a frame ran on another thread")
	}
}

func TestRealInputIsSeenAndReplays(t *testing.T) {
	s := newServer(t)
	g := s.start(s.withVsync(144), "-record run")
	id := g.window()
	g.do("xdotool", "windowfocus --sync "+id+" mousemove --window "+id+" 100 50 key --delay 60 space space space H i click 3 click --repeat 2 --delay 0 4 click 7 keydown Left")
	r := g.until("the held key", func(r report) bool { return r.Seen.Held })
	r.Seen.Motion = mgl32.Vec2{}
	if want := (seen{Spaces: 3, Clicks: 1, Held: true, Text: "   Hi", Cursor: mgl32.Vec2{100, 50}, Wheel: mgl32.Vec2{1, 2}}); r.Seen != want {
		t.Errorf("the steps saw %+v, want %+v", r.Seen, want)
	}

	g.do("xdotool", "key c")
	before := g.after(300 * time.Millisecond).Seen
	for range 4 { // further than the screen goes
		g.do("xdotool", "mousemove_relative -- -100 0")
		g.after(0)
	}
	r = g.until("captured motion", func(r report) bool { return r.Seen.Motion.X() <= before.Motion.X()-400 })
	if r.Seen.Cursor != before.Cursor {
		t.Errorf("the captured cursor moved to %v", r.Seen.Cursor)
	}
	g.do("xdotool", "key c windowsize "+id+" 200 150")
	g.until("the new size", func(r report) bool { return r.Size == mgl32.Vec2{200, 150} })
	g.do("xdotool", "keydown Left windowunmap --sync "+id)
	g.until("the release on losing focus", func(r report) bool { return !r.Seen.Held })
	g.do("xdotool", "keyup Left")
	g.stop()

	want := strings.Replace(g.stdout.String(), "recorded", "replay matched", 1)
	for args, env := range map[string][]string{"-speed 3": s.vblank("59.94"), "-speed 3 -vsync=false": nil, "-headless -screenshot end.png": nil} {
		replay := s.start(env, "-replay run "+args)
		if replay.finish(); replay.stdout.String() != want {
			t.Errorf("%s: it printed %q, want %q", args, &replay.stdout, want)
		}
	}
}

func TestHiDPIKeepsWindowUnits(t *testing.T) {
	s := newServer(t)
	if err := os.WriteFile(s.path("resources"), []byte("Xft.dpi: 192\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	s.do("xrdb", "-nocpp resources")
	g := s.start(nil, "")
	id := g.window()
	g.do("xdotool", "mousemove --window "+id+" 600 100")
	r := g.until("the cursor, in window units", func(r report) bool { return r.Seen.Cursor == mgl32.Vec2{300, 50} })
	if pixels := g.do("xdotool", "getwindowgeometry "+id); r.Size != (mgl32.Vec2{320, 240}) || !strings.Contains(pixels, "640x480") {
		t.Errorf("the game sees %v in a window of %s", r.Size, pixels)
	}
	g.stop()
}

// blocked returns how many of the last swaps waited for a vblank.
func (g *game) blocked(last int) (n int) {
	rows := g.swaps()
	for _, row := range rows[max(len(rows)-last, 0):] {
		if row.present != row.submit {
			n++
		}
	}
	return n
}

func TestFullscreenAndBack(t *testing.T) {
	s := newServer(t)
	s.manage()
	g := s.start(append(s.withVsync(75), "VBLANK_FORGET=1"), "")
	id := g.window()
	g.do("xdotool", "windowactivate --sync "+id+" windowmove --sync "+id+" 111 222")
	g.after(300 * time.Millisecond)
	geometry := g.do("xdotool", "getwindowgeometry "+id)
	for _, size := range []mgl32.Vec2{{1280, 720}, {320, 240}, {1280, 720}, {320, 240}} {
		g.do("xdotool", "key F11")
		frame := g.until("the new size", func(r report) bool { return r.Size == size }).Stats.Frames
		r := g.until("more frames", func(r report) bool { return r.Stats.Frames > frame+20 })
		if g.blocked(10) != 10 || !isRate(r.Stats.Timing.Reported, 75) {
			t.Errorf("at %v, %d swaps of 10 waited, at a reported %v Hz", size, g.blocked(10), r.Stats.Timing.Reported)
		}
	}
	if after := g.do("xdotool", "getwindowgeometry "+id); after != geometry {
		t.Errorf("it was\n%s\nand came back as\n%s", geometry, after)
	}
	g.stop()
}

func TestMinimizedDrawsNothingAndComesBack(t *testing.T) {
	s := newServer(t)
	s.manage()
	g := s.start(append(s.withVsync(60), "VBLANK_FORCE=0"), "")
	id := g.window()
	g.do("xdotool", "windowminimize "+id)
	g.until("the pause", func(r report) bool { return r.Stats.Paused })
	log, a := s.read("vblank.csv"), g.after(500*time.Millisecond)
	b := g.after(time.Second)
	if frames := float64(b.Stats.Frames-a.Stats.Frames) / (b.At - a.At).Seconds(); !bytes.Equal(log, s.read("vblank.csv")) || frames > 25 || a.Stats.Ticks != b.Stats.Ticks {
		t.Errorf("while minimized it swapped or stepped, or woke %.0f times a second", frames)
	}
	g.do("xdotool", "windowactivate "+id)
	g.until("more steps", func(r report) bool { return r.Stats.Ticks > b.Stats.Ticks+20 })
	g.stop()
}
