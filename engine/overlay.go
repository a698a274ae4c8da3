package engine

import (
	"cmp"
	"slices"
	"strconv"
	"time"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// The overlay's layout, in window units.
const (
	overlayFrames = 150 // in the graph
	overlayInset  = 8
	overlayWidth  = 2 * overlayFrames
	overlayGraph  = 84 // its height
	overlayText   = 13
	overlayLine   = 16
	// overlaySystems is how many of the costliest systems are listed.
	overlaySystems = 6
	// overlayRefresh is how often the costs change, slowly enough to be read.
	overlayRefresh = 500 * time.Millisecond
)

var (
	overlayPanel = render.RGB(0x0b0e14).Fade(0.96)
	overlayInk   = render.RGB(0xe6ebf2)
	overlayDim   = render.RGB(0x8793a6)
	overlayGood  = render.RGB(0x5ee0a0)
	overlayBad   = render.RGB(0xff7a6b)
)

// overlay draws the loop's figures. It allocates nothing, so that it does not
// cause the collections that it counts.
type overlay struct {
	frames  [overlayFrames]graphedFrame // a ring
	seen    uint64
	cadence int // of the last frame, whose length the next one reports

	gathering, showing costSums

	f    *render.Frame
	y    float32
	text []byte
}

// A graphedFrame is a frame's timing, and the refreshes that it was meant to take.
type graphedFrame struct {
	timing.Frame
	cadence int
}

func (f graphedFrame) late(period time.Duration) bool {
	return f.Raw > time.Duration(f.cadence)*period+period/2
}

// costSums adds up costs over some frames, to show their means.
type costSums struct {
	frames  time.Duration
	span    time.Duration
	latency time.Duration
	phases  [6]time.Duration
	systems []SystemCost
}

var phaseNames = [...]string{"update", "step", "draw", "render", "swap", "wait"}

func (o *overlay) note(f timing.Frame, cadence int) {
	o.frames[o.seen%overlayFrames] = graphedFrame{f, o.cadence}
	o.seen, o.cadence = o.seen+1, cadence
}

func (o *overlay) gather(s Stats) {
	g := &o.gathering
	g.frames, g.span, g.latency = g.frames+1, g.span+s.Frame.Raw, g.latency+s.Shown.Latency
	for i, d := range [...]time.Duration{s.Update, s.Step, s.Draw, s.Render, s.Swap, s.Wait} {
		g.phases[i] += d
	}
	for _, cost := range s.Systems {
		i := slices.IndexFunc(g.systems, func(c SystemCost) bool { return c.Name == cost.Name })
		if i < 0 {
			i, g.systems = len(g.systems), append(g.systems, SystemCost{Name: cost.Name})
		}
		sum := &g.systems[i]
		sum.Update, sum.Step, sum.Draw = sum.Update+cost.Update, sum.Step+cost.Step, sum.Draw+cost.Draw
	}
	if g.span >= overlayRefresh || o.showing.frames == 0 {
		slices.SortStableFunc(g.systems, func(a, b SystemCost) int { return cmp.Compare(b.Update+b.Step+b.Draw, a.Update+a.Step+a.Draw) })
		o.showing, o.gathering = *g, costSums{systems: o.showing.systems[:0]}
	}
}

func (o *overlay) draw(f *render.Frame, s Stats, run *plug.Run) {
	o.gather(s)
	systems := o.showing.systems[:min(len(o.showing.systems), overlaySystems)]
	o.f, o.y = f, 2*overlayInset
	height := float32(overlayGraph + (9+len(systems))*overlayLine + 9*overlayInset/2)
	if run.Driver != nil {
		height += overlayLine
	}
	f.RoundRect(mgl32.Vec2{overlayInset, overlayInset}, mgl32.Vec2{overlayWidth + 2*overlayInset, height}, 6, overlayPanel)

	o.status(s)
	o.graph(s)
	o.totals(s)
	if run.Driver != nil {
		o.link(run.Link)
	}
	o.y += overlayInset
	o.costs(systems)
}

func (o *overlay) status(s Stats) {
	t := s.Timing
	o.add(t.Mode.String())
	if t.Mode == timing.Locked {
		o.add(" at ").number(t.Measured, 3).add(" Hz").put(0, overlayGood)
	} else {
		o.put(0, overlayInk)
	}
	if t.Reported.IsZero() {
		o.add("no rate reported").putRight(overlayWidth, overlayDim)
	} else {
		o.add("reported ").number(t.Reported.Float(), 0).add(" Hz").putRight(overlayWidth, overlayDim)
	}
	o.y += overlayLine

	if o.showing.span > 0 {
		o.number(float64(o.showing.frames)/o.showing.span.Seconds(), 1).add(" fps")
	}
	if s.Cadence > 1 {
		o.add(", held at 1/").number(float64(s.Cadence), 0)
	}
	if !s.FrameCap.IsZero() {
		o.add(", cap ").number(s.FrameCap.Float(), 0)
	}
	o.put(0, overlayInk)
	switch {
	case s.Overloaded:
		o.add("overloaded").putRight(overlayWidth, overlayBad)
	case s.Paused:
		o.add("paused").putRight(overlayWidth, overlayBad)
	default:
		o.add("speed ").number(s.Speed.Float(), 2).putRight(overlayWidth, overlayDim)
	}
	o.y += overlayLine
	o.knowledge(s)
	o.y += overlayLine + overlayInset/2
}

// knowledge says how frames get their time, and what is known of their fate.
func (o *overlay) knowledge(s Stats) {
	if s.Aimed {
		o.add("aimed by ").add(s.Source.String()).put(0, overlayGood)
	} else {
		o.add("following ").add(s.Source.String()).put(0, overlayInk)
	}
	if s.Source == FromReports {
		o.add("latency ").number(o.showing.latency.Seconds()*1000/float64(o.showing.frames), 1).add(" ms").put(overlayWidth*2/5, overlayInk)
	}
	if s.Source != FromClock {
		o.add("late ").number(float64(s.Late), 0).putRight(overlayWidth, overlayInk)
	}
}

// graph plots each frame's raw time as a bar and its quantized time as a line,
// against multiples of the refresh period, with its steps as marks underneath.
func (o *overlay) graph(s Stats) {
	period := time.Duration(float64(time.Second) / cmp.Or(s.Timing.Measured, s.Timing.Reported.Float(), 60))
	multiples := max(3, s.Cadence+1)
	const left, marks = 2 * overlayInset, 10
	bottom := o.y + overlayGraph - marks
	height := func(d time.Duration) float32 {
		return min(float32(d)/(float32(period)*(float32(multiples)+0.4)), 1) * (overlayGraph - marks)
	}
	for k := range multiples + 1 {
		o.f.Rect(mgl32.Vec2{left, bottom - height(time.Duration(k)*period)}, mgl32.Vec2{overlayWidth, 1}, overlayDim.Fade(0.35))
	}
	for age := range min(o.seen, overlayFrames) {
		frame := o.frames[(o.seen-1-age)%overlayFrames]
		x := left + overlayWidth - 2*float32(age+1)
		color := overlayDim.Fade(0.55)
		if frame.late(period) {
			color = overlayBad
		}
		o.f.Rect(mgl32.Vec2{x, bottom}, mgl32.Vec2{2, -height(frame.Raw)}, color)
		o.f.Rect(mgl32.Vec2{x, bottom - height(frame.Delta) - 1}, mgl32.Vec2{2, 2}, overlayGood)
		o.f.Rect(mgl32.Vec2{x, bottom + 2}, mgl32.Vec2{1, 2 * float32(min(frame.Steps, 4))}, overlayInk)
	}
	o.y += overlayGraph
	o.add("raw ").milliseconds(s.Frame.Raw).put(0, overlayDim)
	o.add("quantized ").milliseconds(s.Frame.Delta).put(overlayWidth/3, overlayGood)
	o.add("steps ").number(float64(s.Frame.Steps), 0).putRight(overlayWidth, overlayInk)
	o.y += overlayLine + overlayInset/2
}

func (o *overlay) totals(s Stats) {
	o.add("missed ").number(float64(s.Timing.Missed), 0).put(0, overlayInk)
	o.add("stalls ").number(float64(s.Timing.Stalls), 0).put(overlayWidth/3, overlayInk)
	o.add("dropped ").number(s.Timing.Dropped.Seconds(), 2).add(" s").putRight(overlayWidth, overlayInk)
	o.y += overlayLine
	o.add("GC cycles ").number(float64(s.GCCycles), 0).put(0, overlayInk)
	o.add("tick ").number(float64(s.Ticks), 0).putRight(overlayWidth, overlayInk)
	o.y += overlayLine
}

// link is the line for an online match.
func (o *overlay) link(l plug.Link) {
	o.add("round trip ").number(l.RoundTrip.Seconds()*1000, 0).add(" ms").put(0, overlayInk)
	if l.Waiting {
		o.add("waiting").put(overlayWidth/2, overlayBad)
	}
	o.add("rollback ").number(float64(l.Rollback), 0).putRight(overlayWidth, overlayInk)
	o.y += overlayLine
}

func (o *overlay) costs(systems []SystemCost) {
	column := func(i int) float32 { return float32(i+1) * overlayWidth / float32(len(phaseNames)) }
	for i, name := range phaseNames {
		o.add(name).putRight(column(i), overlayDim)
	}
	o.y += overlayLine
	for i, total := range o.showing.phases {
		o.milliseconds(total/o.showing.frames).putRight(column(i), overlayInk)
	}
	o.y += overlayLine + overlayInset/2
	o.add("ms a frame, by system").put(0, overlayDim)
	for i, name := range phaseNames[:3] {
		o.add(name).putRight(column(i+3), overlayDim)
	}
	for _, s := range systems {
		o.y += overlayLine
		o.add(s.Name[:min(len(s.Name), 22)]).put(0, overlayInk)
		for i, total := range [...]time.Duration{s.Update, s.Step, s.Draw} {
			o.milliseconds(total/o.showing.frames).putRight(column(i+3), overlayInk)
		}
	}
}

func (o *overlay) add(s string) *overlay {
	o.text = append(o.text, s...)
	return o
}

func (o *overlay) number(x float64, decimals int) *overlay {
	o.text = strconv.AppendFloat(o.text, x, 'f', decimals, 64)
	return o
}

func (o *overlay) milliseconds(d time.Duration) *overlay { return o.number(d.Seconds()*1000, 2) }

// pending is the text added so far. Frame.Text does not keep it.
func (o *overlay) pending() string { return unsafe.String(unsafe.SliceData(o.text), len(o.text)) }

// put draws the text added so far, from x.
func (o *overlay) put(x float32, c render.Color) {
	o.f.Text(o.pending(), mgl32.Vec2{2*overlayInset + x, o.y}, overlayText, c)
	o.text = o.text[:0]
}

func (o *overlay) putRight(x float32, c render.Color) {
	o.put(x-o.f.Font().Measure(o.pending(), overlayText).X(), c)
}
