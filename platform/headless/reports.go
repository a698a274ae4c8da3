package headless

import (
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

// Presented reports each frame once its time on the display has come, if
// [Config.Reports] is set. Reports that go unread for 64 frames are lost.
func (w *Window) Presented() []platform.Presentation {
	if !w.reports {
		return nil
	}
	d := &w.display
	w.news = w.news[:0]
	for w.reported = max(w.reported, d.frames-len(d.history)); w.reported < d.frames; w.reported++ {
		f := d.back(d.frames - 1 - w.reported)
		if f.shown > w.now() {
			break
		}
		p := platform.Presentation{Swap: uint64(w.reported + 1), Period: f.period, Discarded: f.discarded}
		if !f.discarded {
			p.At = timing.Reading(f.shown)
		}
		w.news = append(w.news, p)
	}
	return w.news
}
