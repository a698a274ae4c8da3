package engine

import (
	"fmt"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/meter"
	"github.com/isotick/isotick/engine/internal/runner"
	"github.com/isotick/isotick/engine/internal/schedule"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/render"
)

// A painter runs the Draw hooks, and gives the result to the renderer.
type painter struct {
	run      *runner.Runner
	renderer render.Renderer // may be nil
	clock    listen.Clock
	meters   *meter.Meters

	frame  render.Frame
	moment render.Moment // on the run's clock
}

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

func (p *painter) render() {
	if p.renderer == nil || p.run.Failed() {
		return
	}
	began := p.clock.Now()
	if err := p.renderer.Render(&p.frame); err != nil {
		p.run.Fail(fmt.Errorf("drawing tick %d: %w", p.run.Ticks(), err))
	}
	p.meters.Render = p.meters.Since(began)
}
