package drawlist

import "sync"

// News says that a texture or a mesh has been made, or a texture changed, so that
// a back end can prepare it before it is drawn.
type News struct {
	Texture *Texture
	Mesh    *Mesh
}

// board holds the latest news of each resource that has not been freed, by its
// number. It has to be the package's, since a game makes its resources on any
// goroutine, and with no renderer at hand. It never changes what is drawn.
var board = struct {
	sync.Mutex
	news   map[uint64]News
	latest uint64 // counts the news of the whole program, from 1
}{news: map[uint64]News{}}

// Announce takes down the resource's last news and, unless it has been freed, puts this up.
func (r *Resource) Announce(news News) {
	board.Lock()
	defer board.Unlock()
	delete(board.news, r.news)
	if !r.Freed() {
		board.latest++
		r.news, board.news[board.latest] = board.latest, news
	}
}

// ReadNews returns the news with a number, which is empty if it has been taken down,
// and the number that the next to be put up will have.
func ReadNews(number uint64) (news News, next uint64) {
	board.Lock()
	defer board.Unlock()
	return board.news[number], board.latest + 1
}
