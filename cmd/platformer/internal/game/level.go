package game

import (
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/audio"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

const (
	respawnDelay = 700 * time.Millisecond
	finaleLength = 1500 * time.Millisecond
)

// A level is one attempt at the map. It holds the systems of its scene, through
// which they find each other, and is itself the one that applies the rules.
type level struct {
	assets
	game *Game

	scenery scenery
	lifts   lifts
	player  player
	items   items
	sparks  sparks
	camera  camera
	hud     hud

	progress
}

// progress is the level's own state.
type progress struct {
	began   timing.Tick
	seconds float32 // played so far, not counting pauses
	falls   int
	won     bool
	respawn engine.Timer
	finale  engine.Timer
	dark    render.Smooth[float32] // from 0 to 1: hides the cut to a checkpoint
}

func newLevel(t *engine.Tick, g *Game) *level {
	l := &level{assets: g.assets, game: g, progress: progress{began: t.N}}
	l.scenery.level, l.player.level, l.items.level, l.camera.level, l.hud.level = l, l, l, l, l
	l.lifts.art = g.art
	for cell, kind := range g.tiles.all() {
		switch kind {
		case startTile:
			l.items.checkpoint = foot(cell)
		case liftTile:
			l.lifts.add(t, g.tiles, cell)
		case emberTile, lanternTile, thornsTile, mushroomTile, beaconTile:
			l.items.add(kind, foot(cell))
		}
	}
	l.spawn(t)
	return l
}

// systems returns the scene, in the order that it steps and draws. Lifts move
// before the player whom they carry, and the camera after.
func (l *level) systems() []engine.System {
	return []engine.System{&l.scenery, &l.lifts, &l.player, &l.items, &l.sparks, l, &l.camera, &l.hud}
}

func (l *level) Step(t *engine.Tick) {
	music.SetVolume(t, 1, musicFade) // after a pause
	if !l.won {
		l.seconds = float32(t.N-l.began) * t.DT
	}
	if l.respawn.Running(t) {
		l.dark.Set(t.N, max(2.2*l.respawn.Progress(t)-1.1, 0))
	} else {
		l.dark.Set(t.N, max(l.dark.Get()-4*t.DT, 0))
	}
	switch {
	case l.respawn.Fired(t):
		l.spawn(t)
	case l.finale.Fired(t):
		l.game.win(t, l)
	}
	if !l.won && t.Input.Action("pause").Pressed() {
		l.game.pause(t, l)
	}
}

// spawn puts the player at the checkpoint. Both the player and the camera
// teleport, so no frame shows either on the way there.
func (l *level) spawn(t *engine.Tick) {
	l.player.spawn(t, l.items.checkpoint)
	l.camera.cut(t)
}

// lose takes the player out of play, until the respawn.
func (l *level) lose(t *engine.Tick, splash render.Color) {
	if l.player.gone {
		return
	}
	l.player.gone = true
	l.falls++
	l.playAt(t, l.sounds.Fall, l.player.middle(), 1)
	l.respawn.Start(t, respawnDelay)
	l.sparks.burst(t, l.player.middle(), 24, 110, splash)
}

// playAt plays a sound from the side of the screen that its place is on.
func (l *level) playAt(t *engine.Tick, s *audio.Sound, place mgl32.Vec2, pitch float32) {
	s.Play(t, audio.Pan((place[0]-l.camera.center.Get()[0])/screenWidth), audio.Pitch(pitch))
}

// finish stops the clock, and leaves time to watch the beacon light up.
func (l *level) finish(t *engine.Tick) {
	l.won = true
	l.finale.Start(t, finaleLength)
}

func (l *level) State(s *engine.State) { s.Keep("progress", &l.progress) }

// Hash leaves out what only the picture depends on, as every Hash here does.
func (l *level) Hash(h *engine.Hash) {
	h.Uint64(uint64(l.began))
	h.Int(l.falls)
	h.Bool(l.won)
	h.Timer(l.respawn, l.finale)
}
