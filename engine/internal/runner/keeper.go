package runner

import "github.com/isotick/isotick/engine/internal/listen"

// MarkForSeek is Mark for a place that a seek may come back to, long afterwards.
// It also holds the state of a listener that is a [listen.Keeper].
func (r *Runner) MarkForSeek(m *Mark) error {
	for _, l := range r.listeners {
		if keeper, ok := l.(listen.Keeper); ok {
			m.resume = keeper.Bookmark()
		}
	}
	return r.Mark(m)
}
