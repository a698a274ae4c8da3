package drawlist

import (
	"cmp"
	"slices"
	"sync"
)

// News says that a texture or a mesh has been made, or a texture changed, so that
// a back end can prepare it before it is drawn. News that has been taken down has neither.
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
	news   []News
	blanks int // how many of them have been taken down
	latest uint64
}

// Announce tells back ends that the texture is new, or has changed.
func (t *Texture) Announce() { t.post(News{Texture: t}) }

// Announce tells back ends that the mesh is new.
func (m *Mesh) Announce() { m.post(News{Mesh: m}) }

// post takes down the resource's last news and, unless it has been freed, puts this up.
func (r *Resource) post(news News) {
	board.Lock()
	defer board.Unlock()
	if i, found := findNews(r.news); found {
		board.news[i] = News{Number: r.news}
		board.blanks++
	}
	// To close each gap at once would make freeing a level's resources take quadratic time.
	if 2*board.blanks > len(board.news) {
		board.news, board.blanks = slices.DeleteFunc(board.news, func(n News) bool { return n == News{Number: n.Number} }), 0
	}
	r.news = 0
	if !r.Freed() {
		board.latest++
		r.news, news.Number = board.latest, board.latest
		board.news = append(board.news, news)
	}
}

func findNews(number uint64) (place int, found bool) {
	return slices.BinarySearchFunc(board.news, number, func(n News, number uint64) int { return cmp.Compare(n.Number, number) })
}

// NewsAfter returns the oldest news whose number is above the given one, and the number
// that the next to be posted will have. If there is no such news, it has only that number.
func NewsAfter(number uint64) (oldest News, next uint64) {
	board.Lock()
	defer board.Unlock()
	if i, _ := findNews(number + 1); i < len(board.news) {
		return board.news[i], board.latest + 1
	}
	return News{Number: board.latest + 1}, board.latest + 1
}
