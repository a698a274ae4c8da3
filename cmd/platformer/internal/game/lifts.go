package game

import (
	"image"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/cmd/platformer/internal/art"
	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/render"
)

const (
	liftWidth       = 2 * tileSize
	liftTimePerTile = 400 * time.Millisecond
)

// A lift is a platform that goes back and forth. It is solid only from above.
type lift struct {
	pos      render.Smooth[mgl32.Vec2] // the middle of its top
	moved    mgl32.Vec2                // in the last step
	from, to mgl32.Vec2                // the ends of this trip
	tripTime time.Duration
	trip     engine.Timer
}

type lifts struct {
	art *art.Art
	all []*lift
}

// add makes a lift that follows the rail or the shaft which leads from a cell.
func (ls *lifts) add(t *engine.Tick, tiles *tileMap, cell image.Point) {
	way, track := image.Pt(1, 0), railTile
	if tiles.at(cell.Add(way)) != track {
		way, track = image.Pt(0, -1), shaftTile
	}
	l, end := &lift{}, cell
	for next := cell.Add(way); next.Mul(tileSize).In(image.Rectangle{Max: tiles.size()}) && tiles.at(next) == track; next = next.Add(way) {
		end = next
		l.tripTime += liftTimePerTile
	}
	corner := mgl32.Vec2{tileSize / 2, -tileSize} // from a cell's foot to its top right
	l.from, l.to = foot(cell).Add(corner), foot(end).Add(corner)
	l.pos.Teleport(t.N, l.from)
	l.trip.Start(t, l.tripTime)
	ls.all = append(ls.all, l)
}

func (ls *lifts) Step(t *engine.Tick) {
	for _, l := range ls.all {
		if l.trip.Fired(t) {
			l.from, l.to = l.to, l.from
			l.trip.Start(t, l.tripTime)
		}
		p := l.trip.Progress(t)
		pos := l.from.Add(l.to.Sub(l.from).Mul(p * p * (3 - 2*p))) // gently at each end
		l.moved = pos.Sub(l.pos.Get())
		l.pos.Set(t.N, pos)
	}
}

// catch returns the lift, if any, that a body lands on when its feet go to a new
// height: they were above it before this step, and would now be below.
func (ls *lifts) catch(body box, feet float32) *lift {
	for _, l := range ls.all {
		top := l.pos.Get()
		over := body.max[0] > top[0]-liftWidth/2 && body.min[0] < top[0]+liftWidth/2
		if over && body.max[1] <= top[1]-l.moved[1]+skin && feet >= top[1]-skin {
			return l
		}
	}
	return nil
}

func (ls *lifts) Draw(f *render.Frame) {
	f.SetLayer(itemLayer)
	sprite, hub := ls.art.Lift[0], mgl32.Vec2{0, 6}
	for _, l := range ls.all {
		from, to := l.from.Add(hub), l.to.Add(hub)
		f.Line(from, to, 1, ink.Fade(0.6))
		f.Circle(from, 2, ink)
		f.Circle(to, 2, ink)
		art.Put(f, sprite, l.pos.At(f).Add(mgl32.Vec2{0, 8}))
	}
}

func (ls *lifts) State(s *engine.State) { s.Keep("all", &ls.all) }

func (ls *lifts) Hash(h *engine.Hash) {
	for _, l := range ls.all {
		h.Vec2(l.pos.Get(), l.to)
		h.Timer(l.trip)
	}
}
