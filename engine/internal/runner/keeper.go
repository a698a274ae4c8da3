package runner

import "github.com/isotick/isotick/engine/internal/listen"

// Listen adds a listener, for the rest of the run. If it is a [listen.Keeper], saves
// and the marks for seeks hold its state.
func (r *Runner) Listen(l listen.StepListener) {
	r.listeners = append(r.listeners, l)
	if keeper, ok := l.(listen.Keeper); ok {
		r.keeper, r.sim.SaveSound = keeper, keeper.Save
		r.sim.LoadSound = func(saved []byte) { keeper.Load(saved, r.sim.Resources()) }
	}
}

// MarkForSeek is Mark for a place that a seek may come back to, long afterwards.
func (r *Runner) MarkForSeek(m *Mark) error {
	if r.keeper != nil {
		m.resume = r.keeper.Bookmark()
	}
	return r.Mark(m)
}
