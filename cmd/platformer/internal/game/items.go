package game

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/cmd/platformer/internal/art"
	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/render"
)

// The heights of the flames in a lantern and in the beacon.
const lanternHeight, beaconHeight = 20, 46

// emberPitches make a row of embers ring in the music's key. They do not come
// from Tick.Rand, so that changing a sound cannot change a recording.
var emberPitches = [...]float32{2.0 / 3, 4.0 / 5, 8.0 / 9, 1}

// An item is something that acts when the player touches it.
type item struct {
	kind  tile
	pos   mgl32.Vec2
	reach box
	used  bool                   // an ember is taken; a lantern or the beacon is lit
	jolt  render.Smooth[float32] // 1 when touched, and soon 0 again
}

type items struct {
	level             *level
	all               []item
	checkpoint        mgl32.Vec2
	collected, embers int
}

func (is *items) add(kind tile, pos mgl32.Vec2) {
	reach := standing(pos, 14, 16)
	switch kind {
	case emberTile:
		is.embers++
	case thornsTile:
		reach = standing(pos, 10, 6) // less than it looks, so that a graze is forgiven
	case mushroomTile:
		reach = standing(pos, 12, 10)
	case lanternTile, beaconTile:
		reach = standing(pos, 16, 5*tileSize) // too tall to jump over
	}
	is.all = append(is.all, item{kind: kind, pos: pos, reach: reach})
}

func (is *items) Step(t *engine.Tick) {
	player := &is.level.player
	body := player.box()
	for i := range is.all {
		it := &is.all[i]
		if jolt := it.jolt.Get(); jolt > 0 {
			it.jolt.Set(t.N, max(jolt-2.5*t.DT, 0))
		}
		if !it.used && !player.gone && it.reach.overlaps(body) {
			is.touch(t, it)
		}
	}
}

func (is *items) touch(t *engine.Tick, it *item) {
	l := is.level
	it.jolt.Set(t.N, 1)
	switch it.kind {
	case emberTile:
		it.used = true
		is.collected++
		l.playAt(t, l.sounds.Ember, it.pos, emberPitches[is.collected%len(emberPitches)])
		l.sparks.burst(t, it.above(8), 8, 60, gold)
	case lanternTile:
		it.used = true
		is.checkpoint = it.pos
		l.playAt(t, l.sounds.Lantern, it.pos, 1)
		t.Save(saveName)
		l.sparks.burst(t, it.above(lanternHeight), 16, 80, gold)
	case beaconTile:
		it.used = true
		l.sparks.burst(t, it.above(beaconHeight), 64, 170, gold)
		l.playAt(t, l.sounds.Beacon, it.pos, 1)
		l.finish(t)
	case thornsTile:
		l.lose(t, render.RGB(0xff8558))
	case mushroomTile:
		if l.player.vel[1] >= 0 {
			l.player.launch(t, bounceSpeed)
			l.playAt(t, l.sounds.Bounce, it.pos, 1)
		}
	}
}

func (it *item) above(height float32) mgl32.Vec2 { return it.pos.Sub(mgl32.Vec2{0, height}) }

func (is *items) Draw(f *render.Frame) {
	a := is.level.art
	f.SetLayer(itemLayer)
	for i := range is.all {
		switch it := &is.all[i]; it.kind {
		case emberTile:
			if !it.used {
				bob := sway(f, 1600*time.Millisecond, it.pos[0]/90)
				art.Put(f, a.Ember.Loop(i+int(f.Time()/(130*time.Millisecond))), it.above(4+1.5*bob))
				is.shine(f, it.above(7+1.5*bob), 15, 0.5)
			}
		case lanternTile:
			is.drawLamp(f, it, a.Lantern, lanternHeight)
		case beaconTile:
			is.drawLamp(f, it, a.Beacon, beaconHeight)
		case thornsTile:
			art.Put(f, a.Thorns[0], it.pos)
		case mushroomTile:
			size, jolt := a.Mushroom[0].Size(), it.jolt.At(f)
			squash := 0.4 * jolt * float32(math.Cos(float64(14*(1-jolt))))
			f.Sprite(a.Mushroom[0], it.pos, mgl32.Vec2{size[0] * (1 + squash), size[1] * (1 - squash)}, 0, render.White)
		}
	}
}

func (is *items) drawLamp(f *render.Frame, it *item, frames art.Frames, height float32) {
	if !it.used {
		art.Put(f, frames[0], it.pos)
		return
	}
	art.Put(f, frames[1], it.pos)
	flicker := 0.05 * sway(f, 700*time.Millisecond, 0)
	is.shine(f, it.above(height), (20+height)*(1+it.jolt.At(f)), 0.55+flicker)
}

// shine draws firelight on a layer of its own, where all of it makes one batch.
func (is *items) shine(f *render.Frame, at mgl32.Vec2, radius, strength float32) {
	f.SetLayer(lightLayer)
	is.level.art.Shine(f, at, radius, render.RGB(0xffa040).Fade(strength))
	f.SetLayer(itemLayer)
}

func (is *items) State(s *engine.State) { s.Keep("", is) }

func (is *items) Hash(h *engine.Hash) {
	h.Vec2(is.checkpoint)
	for i := range is.all {
		h.Bool(is.all[i].used)
	}
}
