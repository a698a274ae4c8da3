package engine

import (
	"fmt"
	"time"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/meter"
	"github.com/isotick/isotick/engine/internal/runner"
	"github.com/isotick/isotick/engine/internal/schedule"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// A painter runs the Draw hooks, and gives the result to the renderer.
type painter struct {
	run      *runner.Runner
	renderer render.Renderer // may be nil
	preparer render.Preparer // the renderer, if it is one
	schedule *schedule.Schedule
	clock    listen.Clock
	meters   *meter.Meters

	frame  render.Frame
	moment render.Moment // on the run's clock

	loading   bool // Start hooks have made something, which has yet to be prepared
	spareFrom timing.Reading
	spare     time.Duration
	hasTime   func() bool // hasSpareTime, bound once so that a frame allocates nothing
}

// leastSpare is the time that preparing gets even in a frame with none to spare,
// so that a job ends also in a game that is falling behind.
const leastSpare = time.Millisecond

// advance moves the picture on to the moment that a frame's plan and steps have reached.
func (p *painter) advance(plan schedule.Plan, steps int, reached float64) {
	m, alpha := &p.moment, float32(reached)
	m.Advance = 0
	if !plan.Paused {
		m.Advance = max(float32(steps)+alpha-m.Alpha, 0)
	}
	m.Tick, m.Alpha = p.run.Ticks(), alpha
}

func (p *painter) drawScenes(viewport render.Viewport) {
	p.frame.Begin(viewport)
	p.meters.Draw = 0
	for _, scene := range p.run.Visible() {
		p.drawScene(scene)
	}
	if global := p.run.Global(); len(global.Members()) > 0 {
		p.drawScene(global)
	}
}

func (p *painter) drawScene(scene *sim.Scene) {
	moment := p.moment
	moment.Tick = scene.Clock()
	switch p.run.Motion(scene) {
	case sim.Backward:
		moment.Alpha, moment.Advance = 1-moment.Alpha, -moment.Advance
	case sim.AtEnd:
		moment.Alpha, moment.Advance = 1, 0
	case sim.AtStart:
		moment.Alpha, moment.Advance = 0, 0
	}
	p.frame.BeginScene(moment)
	for _, m := range scene.Members() {
		if h := hooksOf(m); h.drawer != nil && !p.run.Failed() {
			h.runDraw(&p.frame)
		}
	}
}

// progress is [render.Preparer.Progress]. Any other renderer is always ready.
func (p *painter) progress() (made, ready uint64) {
	if p.preparer == nil {
		return 0, 0
	}
	return p.preparer.Progress()
}

// prepareAll has the renderer prepare everything, at a time when nothing is shown.
func (p *painter) prepareAll(viewport render.Viewport) {
	p.frame.Begin(viewport)
	p.loading = true
	p.prepare()
}

func (p *painter) prepare() {
	if p.preparer != nil && !p.run.Failed() {
		p.preparer.Prepare(&p.frame, p.hasTime)
	}
	p.loading = false
}

func (p *painter) hasSpareTime() bool { return p.loading || p.meters.Since(p.spareFrom) < p.spare }

func (p *painter) render() {
	if p.renderer == nil || p.run.Failed() {
		return
	}
	began := p.clock.Now()
	p.spareFrom, p.spare = began, max(p.schedule.Spare(), leastSpare)
	if p.loading {
		p.schedule.Loaded()
	}
	p.prepare()
	if err := p.renderer.Render(&p.frame); err != nil {
		p.run.Fail(fmt.Errorf("drawing tick %d: %w", p.run.Ticks(), err))
	}
	p.meters.Render = p.meters.Since(began)
}
