package drawlist

import (
	"container/list"
	"sync"
)

// News says that a texture or a mesh has been made, or a texture changed, so that
// a back end can prepare it before it is drawn.
type News struct {
	Number  uint64 // counts the news of the whole program, from 1
	Texture *Texture
	Mesh    *Mesh
}

// board holds the latest news of each resource that has not been freed, oldest
// first. It has to be the package's, since a game makes its resources on any
// goroutine, and with no renderer at hand. It never changes what is drawn.
var board struct {
	sync.Mutex
	news   list.List // of *News
	latest uint64
}

// Announce tells back ends that the texture is new, or has changed.
func (t *Texture) Announce() { t.announce(News{Texture: t}) }

// Announce tells back ends that the mesh is new.
func (m *Mesh) Announce() { m.announce(News{Mesh: m}) }

func (r *Resource) announce(news News) {
	board.Lock()
	defer board.Unlock()
	if r.Freed() { // Its handle was dropped during a write.
		return
	}
	if r.news == nil {
		r.news = board.news.PushBack(new(News))
	}
	board.latest++
	news.Number = board.latest
	*r.news.Value.(*News) = news
	board.news.MoveToBack(r.news)
}

func (r *Resource) withdraw() {
	board.Lock()
	defer board.Unlock()
	if r.news != nil {
		board.news.Remove(r.news)
		r.news = nil
	}
}

// LatestNews returns the number of the latest news.
func LatestNews() uint64 {
	board.Lock()
	defer board.Unlock()
	return board.latest
}

// NewsSince fills a slice with the news whose numbers are above seen, newest first.
// It also returns the latest number, whose resource may have been freed.
func NewsSince(seen uint64, into []News) (news []News, latest uint64) {
	board.Lock()
	defer board.Unlock()
	news = into[:0]
	for e := board.news.Back(); e != nil && e.Value.(*News).Number > seen; e = e.Prev() {
		news = append(news, *e.Value.(*News))
	}
	return news, board.latest
}
