package engine

import "fmt"

// Redraw draws and renders the last frame again, without presenting it, so that
// a host can read the pixels back. It works until the loop is closed, also when
// the run has ended without error.
func (l *Loop) Redraw() error {
	if !l.closed && l.err == nil {
		l.draw()
		l.render()
	}
	return l.err
}

// redrawNow keeps the picture alive while the system holds the thread in a poll.
// It runs no steps: the pacer will see the whole wait as one stall.
func (l *Loop) redrawNow() {
	if l.observe(l.window.State()); !l.state.Hidden() && l.Redraw() == nil {
		l.window.Swap()
	}
}

func (l *Loop) draw() {
	l.frame.Begin(l.viewport)
	l.stats.Draw = 0
	for _, s := range l.scenes.visible() {
		l.drawScene(s)
	}
	if len(l.scenes.global.members) > 0 {
		l.drawScene(&l.scenes.global)
	}
	if l.settings.Overlay {
		l.frame.BeginOverlay(l.moment)
		l.overlay.draw(&l.frame, l.Stats())
	}
}

func (l *Loop) drawScene(s *scene) {
	moment := l.moment
	moment.Tick = s.clock
	if s.stepped != l.ticks {
		// A frozen scene has glided to the end of its last step, and will set
		// off from there.
		moment.Alpha, moment.Advance = 1, 0
	}
	l.frame.BeginScene(moment)
	for _, m := range s.members {
		if m.drawer == nil || l.err != nil {
			continue
		}
		l.enter(m)
		m.drawer.Draw(&l.frame)
		l.blame(l.frame.Err())
		l.stats.Draw += l.leave(&m.meter.cost.Draw)
	}
}

func (l *Loop) render() {
	if l.renderer == nil || l.err != nil {
		return
	}
	began := l.window.Now()
	if err := l.renderer.Render(&l.frame); err != nil {
		l.fail(fmt.Errorf("drawing tick %d: %w", l.ticks, err))
	}
	l.stats.Render = l.since(began)
}
