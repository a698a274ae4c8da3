package meter

import (
	"testing"
	"time"

	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

type stoppedClock struct{}

func (stoppedClock) Now() timing.Reading     { return 0 }
func (stoppedClock) Counter() timing.Counter { return timing.Counter{} }

func TestTheInnerCauseIsNamedOnlyIfItIsMostOfTheDelay(t *testing.T) {
	const s = time.Second // so long that no real collection can compete
	for _, c := range []struct {
		draw, render time.Duration
		work         Work
		want         string
	}{
		{render: 9 * s, work: Work{Delays: render.Delays{Compile: 8 * s, Upload: s}}, want: "compile"},
		{render: 9 * s, work: Work{Delays: render.Delays{Compile: s, Upload: 8 * s}}, want: "upload"},
		{render: 9 * s, work: Work{Delays: render.Delays{Upload: s}}, want: "render"},
		{draw: 9 * s, work: Work{Delays: render.Delays{Glyphs: 8 * s}}, want: "glyphs"},
		{draw: 9 * s, work: Work{Delays: render.Delays{Glyphs: s}}, want: "system hud"},
		{work: Work{Steps: 9 * s, Save: 8 * s}, want: "save"},
		{work: Work{Steps: 9 * s}, want: "steps"},
		{draw: s, work: Work{Delays: render.Delays{Glyphs: s}}, want: "elsewhere"},
	} {
		meters := New(stoppedClock{})
		meters.Acquire("hud").Draw, meters.Render = c.draw, c.render
		meters.Blame(0, 0, c.work)
		if got := meters.Blame(9*s, 9*s, Work{}); got != c.want {
			t.Errorf("%+v is blamed on %q", c, got)
		}
	}
}

func TestASlowFirstFrameIsNotTakenAsUsual(t *testing.T) {
	const s = time.Second
	meters := New(stoppedClock{})
	meters.Render = 90 * s
	meters.Blame(0, 0, Work{})
	meters.Render = 9 * s
	meters.Blame(s, 0, Work{})
	if got := meters.Blame(10*s, 9*s, Work{}); got != "render" {
		t.Errorf("slow rendering is blamed on %q", got)
	}
}
