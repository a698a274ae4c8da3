// Package overlay draws the diagnostics that lie over a game: the timing overlay,
// and the timeline of a replay.
package overlay

import (
	"cmp"
	"slices"
	"strconv"
	"time"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// The overlay's layout, in window units.
const (
	graphFrames = 150 // in the graph
	inset       = 8
	width       = 2 * graphFrames
	graphHeight = 84 // its height
	textSize    = 13
	lineHeight  = 16
	// listedSystems is how many of the costliest systems are listed.
	listedSystems = 6
	// costsPeriod is how often the costs change, slowly enough to be read.
	costsPeriod = 500 * time.Millisecond
)

var (
	panel = render.RGB(0x0b0e14).Fade(0.96)
	ink   = render.RGB(0xe6ebf2)
	dim   = render.RGB(0x8793a6)
	good  = render.RGB(0x5ee0a0)
	bad   = render.RGB(0xff7a6b)
)

// An Overlay draws the loop's figures. It allocates nothing, so that it does not
// cause the collections that it counts.
type Overlay struct {
	frames   [graphFrames]graphedFrame // a ring
	seen     uint64
	lastLate graphedFrame

	gathering, showing costSums

	f    *render.Frame
	y    float32
	text []byte
}

// A graphedFrame is a frame's timing, and why it was late if it was.
type graphedFrame struct {
	timing.Frame
	lateCause string
}

// costSums adds up costs over some frames, to show their means.
type costSums struct {
	frames  time.Duration
	span    time.Duration
	latency time.Duration
	phases  [6]time.Duration
	systems []listen.Cost
}

var phaseNames = [...]string{"update", "step", "draw", "render", "swap", "wait"}

// Framed adds a frame to the graph.
func (o *Overlay) Framed(f *listen.Frame) {
	frame := graphedFrame{f.Timing, f.LateCause}
	o.frames[o.seen%graphFrames] = frame
	if o.seen++; f.LateCause != "" {
		o.lastLate = frame
	}
}

func (o *Overlay) gather(s *listen.Figures) {
	g := &o.gathering
	g.frames, g.span, g.latency = g.frames+1, g.span+s.Frame.Raw, g.latency+s.Shown.Latency
	for i, d := range [...]time.Duration{s.Update, s.Step, s.Draw, s.Render, s.Swap, s.Wait} {
		g.phases[i] += d
	}
	for _, cost := range s.Systems {
		i := slices.IndexFunc(g.systems, func(c listen.Cost) bool { return c.Name == cost.Name })
		if i < 0 {
			i, g.systems = len(g.systems), append(g.systems, listen.Cost{Name: cost.Name})
		}
		sum := &g.systems[i]
		sum.Update, sum.Step, sum.Draw = sum.Update+cost.Update, sum.Step+cost.Step, sum.Draw+cost.Draw
	}
	if g.span >= costsPeriod || o.showing.frames == 0 {
		slices.SortStableFunc(g.systems, func(a, b listen.Cost) int { return cmp.Compare(b.Update+b.Step+b.Draw, a.Update+a.Step+a.Draw) })
		o.showing, o.gathering = *g, costSums{systems: o.showing.systems[:0]}
	}
}

// Draw draws the overlay in the top left corner of the window.
func (o *Overlay) Draw(f *render.Frame, s *listen.Figures) {
	o.gather(s)
	systems := o.showing.systems[:min(len(o.showing.systems), listedSystems)]
	o.f, o.y = f, 2*inset
	height := float32(graphHeight + (10+len(systems))*lineHeight + 9*inset/2)
	if s.Match != nil {
		height += lineHeight
	}
	f.RoundRect(mgl32.Vec2{inset, inset}, mgl32.Vec2{width + 2*inset, height}, 6, panel)

	o.status(s)
	o.knowledge(s)
	o.graph(s)
	o.totals(s)
	if s.Match != nil {
		o.link(s.Match)
	}
	o.y += inset
	o.costs(systems)
}

func (o *Overlay) status(s *listen.Figures) {
	t := s.Timing
	o.add(t.Mode.String())
	if t.Mode == timing.Locked {
		o.add(" at ").number(t.Measured, 3).add(" Hz").put(0, good)
	} else {
		o.put(0, ink)
	}
	if t.Reported.IsZero() {
		o.add("no rate reported").endLine(dim)
	} else {
		o.add("reported ").number(t.Reported.Float(), 0).add(" Hz").endLine(dim)
	}

	if o.showing.span > 0 {
		o.number(float64(o.showing.frames)/o.showing.span.Seconds(), 1).add(" fps")
	}
	if s.Cadence > 1 {
		o.add(", held at 1/").number(float64(s.Cadence), 0)
	}
	if !s.FrameCap.IsZero() {
		o.add(", cap ").number(s.FrameCap.Float(), 0)
	}
	o.put(0, ink)
	switch {
	case s.Overloaded:
		o.add("overloaded").endLine(bad)
	case s.Paused:
		o.add("paused").endLine(bad)
	default:
		o.add("speed ").number(s.Speed.Float(), 2).endLine(dim)
	}
}

// knowledge says how frames get their time, and what is known of their fate.
func (o *Overlay) knowledge(s *listen.Figures) {
	if s.Aimed {
		o.add("aimed by ").add(s.Source.String()).put(0, good)
	} else {
		o.add("following ").add(s.Source.String()).put(0, ink)
	}
	if s.Source == listen.FromReports {
		o.add("latency ").number(o.showing.latency.Seconds()*1000/float64(o.showing.frames), 1).add(" ms").put(width*2/5, ink)
	}
	if s.Source != listen.FromClock {
		o.add("late ").number(float64(s.Late), 0).putRight(width, ink)
	}
	o.y += lineHeight + inset/2
}

// graph plots each frame's raw time as a bar and its quantized time as a line,
// against multiples of the refresh period, with its steps as marks underneath.
func (o *Overlay) graph(s *listen.Figures) {
	period := time.Duration(float64(time.Second) / cmp.Or(s.Timing.Measured, s.Timing.Reported.Float(), 60))
	multiples := max(3, s.Cadence+1)
	const left, marks = 2 * inset, 10
	bottom := o.y + graphHeight - marks
	height := func(d time.Duration) float32 {
		return min(float32(d)/(float32(period)*(float32(multiples)+0.4)), 1) * (graphHeight - marks)
	}
	for k := range multiples + 1 {
		o.f.Rect(mgl32.Vec2{left, bottom - height(time.Duration(k)*period)}, mgl32.Vec2{width, 1}, dim.Fade(0.35))
	}
	for age := range min(o.seen, graphFrames) {
		frame := o.frames[(o.seen-1-age)%graphFrames]
		x := left + width - 2*float32(age+1)
		color := dim.Fade(0.55)
		if frame.lateCause != "" {
			color = bad
		}
		o.f.Rect(mgl32.Vec2{x, bottom}, mgl32.Vec2{2, -height(frame.Raw)}, color)
		o.f.Rect(mgl32.Vec2{x, bottom - height(frame.Delta) - 1}, mgl32.Vec2{2, 2}, good)
		o.f.Rect(mgl32.Vec2{x, bottom + 2}, mgl32.Vec2{1, 2 * float32(min(frame.Steps, 4))}, ink)
	}
	o.y += graphHeight
	o.add("raw ").milliseconds(s.Frame.Raw).put(0, dim)
	o.add("quantized ").milliseconds(s.Frame.Delta).put(width/3, good)
	o.add("steps ").number(float64(s.Frame.Steps), 0).putRight(width, ink)
	o.y += lineHeight + inset/2
}

func (o *Overlay) totals(s *listen.Figures) {
	o.add("missed ").number(float64(s.Timing.Missed), 0).put(0, ink)
	o.add("stalls ").number(float64(s.Timing.Stalls), 0).put(width/3, ink)
	o.add("dropped ").number(s.Timing.Dropped.Seconds(), 2).add(" s").endLine(ink)
	o.add("GC cycles ").number(float64(s.GCCycles), 0).put(0, ink)
	o.add("tick ").number(float64(s.Ticks), 0).endLine(ink)
	if late := &o.lastLate; late.lateCause == "" {
		o.add("no frame has been late").put(0, dim)
	} else {
		o.add("last late: ").add(late.lateCause[:min(len(late.lateCause), 29)]).put(0, bad)
		o.number(late.Raw.Seconds()*1000, 0).add(" ms")
	}
	o.endLine(bad)
}

// link is the line for an online match.
func (o *Overlay) link(l *listen.MatchFigures) {
	o.add("round trip ").number(l.RoundTrip.Seconds()*1000, 0).add(" ms").put(0, ink)
	if l.Waiting {
		o.add("waiting").put(width/2, bad)
	}
	o.add("rollback ").number(float64(l.Rollback), 0).endLine(ink)
}

func (o *Overlay) costs(systems []listen.Cost) {
	column := func(i int) float32 { return float32(i+1) * width / float32(len(phaseNames)) }
	for i, name := range phaseNames {
		o.add(name).putRight(column(i), dim)
	}
	o.y += lineHeight
	for i, total := range o.showing.phases {
		o.milliseconds(total/o.showing.frames).putRight(column(i), ink)
	}
	o.y += lineHeight + inset/2
	o.add("ms a frame, by system").put(0, dim)
	for i, name := range phaseNames[:3] {
		o.add(name).putRight(column(i+3), dim)
	}
	for _, s := range systems {
		o.y += lineHeight
		o.add(s.Name[:min(len(s.Name), 22)]).put(0, ink)
		for i, total := range [...]time.Duration{s.Update, s.Step, s.Draw} {
			o.milliseconds(total/o.showing.frames).putRight(column(i+3), ink)
		}
	}
}

func (o *Overlay) add(s string) *Overlay {
	o.text = append(o.text, s...)
	return o
}

func (o *Overlay) number(x float64, decimals int) *Overlay {
	o.text = strconv.AppendFloat(o.text, x, 'f', decimals, 64)
	return o
}

func (o *Overlay) milliseconds(d time.Duration) *Overlay { return o.number(d.Seconds()*1000, 2) }

// pending is the text added so far. Frame.Text does not keep it.
func (o *Overlay) pending() string { return unsafe.String(unsafe.SliceData(o.text), len(o.text)) }

func (o *Overlay) pendingWidth() float32 { return o.f.Font().Measure(o.pending(), textSize).X() }

// put draws the text added so far, from x.
func (o *Overlay) put(x float32, c render.Color) {
	o.f.Text(o.pending(), mgl32.Vec2{2*inset + x, o.y}, textSize, c)
	o.text = o.text[:0]
}

func (o *Overlay) putRight(x float32, c render.Color) { o.put(x-o.pendingWidth(), c) }

// endLine draws the text added so far against the right edge, and goes to the next line.
func (o *Overlay) endLine(c render.Color) {
	o.putRight(width, c)
	o.y += lineHeight
}
