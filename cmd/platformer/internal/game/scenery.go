package game

import (
	"image"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/cmd/platformer/internal/art"
	"github.com/isotick/isotick/render"
)

// The layers of the picture, from the back.
const (
	sceneryLayer = iota
	itemLayer
	playerLayer
	waterLayer
	lightLayer
	textLayer
)

// scenery draws all that is only looked at. It is the first of its scene, and
// sets the camera for the systems that follow.
type scenery struct{ level *level }

func (s *scenery) Draw(f *render.Frame) {
	a, tiles := s.level.art, s.level.tiles
	center := s.level.camera.center.At(f)
	corner := center.Sub(f.Size().Mul(0.5))

	// Parallax: the farther a strip is, the less of the camera's travel it shows.
	climb := float32(tiles.size().Y) - screenHeight - corner[1]
	strip := func(sprite render.Sprite, top, near, drift float32) {
		art.Put(f, sprite, mgl32.Vec2{-wrap(corner[0]*near + drift), top + climb*near})
	}
	f.SetLayer(sceneryLayer)
	art.Put(f, a.Sky, mgl32.Vec2{})
	strip(a.Clouds, 26, 0.05, art.StripWidth*cycle(f, 4*time.Minute))
	strip(a.Peaks, 80, 0.1, 0)
	strip(a.Hills, 104, 0.22, 0)
	strip(a.Woods, 112, 0.45, 0)

	f.SetCamera(render.Camera{Center: center})
	s.decorate(f, cellOf(corner[0])-2, cellOf(corner[0]+screenWidth)+2)
	art.Put(f, s.level.terrain, mgl32.Vec2{})

	f.SetLayer(waterLayer)
	left := corner[0] - wrap(corner[0]+art.StripWidth*cycle(f, time.Minute))
	f.Sprite(a.Water, mgl32.Vec2{left, tiles.waterline() - 3}, a.Water.Size(), 0, render.White.Fade(0.9))
}

// decorate draws the trees, planks and plants in a range of columns.
func (s *scenery) decorate(f *render.Frame, first, last int) {
	a, tiles := s.level.art, s.level.tiles
	for y := range tiles.rows {
		for x := first; x <= last; x++ {
			cell, chance := image.Pt(x, y), art.Noise(x, y)
			switch kind := tiles.at(cell); {
			case kind == treeTile:
				art.Put(f, a.Tree, foot(cell))
			case kind == plankTile:
				art.Put(f, a.Plank[0], foot(cell).Sub(mgl32.Vec2{0, 9}))
			case kind == airTile && chance < 0.7 && tiles.at(image.Pt(x, y+1)) == groundTile:
				art.Put(f, a.Plant.Loop(int(chance*1000)), foot(cell).Add(mgl32.Vec2{float32(int(chance*10) - 3), 0}))
			}
		}
	}
}

// wrap brings a distance that is not negative within the width of a strip.
func wrap(x float32) float32 { return float32(math.Mod(float64(x), art.StripWidth)) }

// cycle goes from 0 to 1 in each period of game time, for animation that needs
// no state. It stands still with its scene.
func cycle(f *render.Frame, period time.Duration) float32 {
	return float32(f.Time()%period) / float32(period)
}

// sway is a cycle as a sine wave, from -1 to 1, ahead by a share of its period.
func sway(f *render.Frame, period time.Duration, ahead float32) float32 {
	return float32(math.Sin(2 * math.Pi * float64(cycle(f, period)+ahead)))
}
