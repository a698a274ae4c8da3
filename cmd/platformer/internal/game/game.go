// Package game is the platformer, without its window.
//
// [Game] loads the assets and opens the title scene. Play is a level, a scene of
// several systems, and the pause and win scenes are pushed over it.
//
// A unit is a pixel of the art, with y down, and speeds are in units a second.
package game

import (
	_ "embed" // the program runs from any folder
	"fmt"
	"image"
	"time"

	"github.com/isotick/isotick/cmd/platformer/internal/art"
	"github.com/isotick/isotick/cmd/platformer/internal/sound"
	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/audio"
	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
)

//go:embed level.txt
var levelText string

const screenWidth, screenHeight = 320, 180

// saveName is the save that is written at each lantern.
const saveName = "lantern"

// music is a group of its own, so that a menu can turn it down.
const music audio.Group = "music"

const musicFade = 400 * time.Millisecond

// Config returns the game's window, screen and controls.
func Config() engine.Config {
	type controls = []platform.Control
	return engine.Config{
		Title:  "Lamplighter",
		Name:   "platformer",
		Screen: render.Screen{Width: screenWidth, Height: screenHeight, Scaling: render.ScaleInteger},
		// Saves from before a change still load.
		SaveChanges: engine.SaveChanges{
			{"items.taken": "collected"},
		},
		Bindings: input.Bindings{
			Axes: map[string]input.Axis{"run": {
				Negative: controls{platform.KeyLeft, platform.KeyA, platform.PadLeft, platform.PadLeftStickLeft},
				Positive: controls{platform.KeyRight, platform.KeyD, platform.PadRight, platform.PadLeftStickRight},
			}},
			Actions: map[string]controls{
				"jump":   {platform.KeySpace, platform.KeyUp, platform.KeyW, platform.PadA},
				"pause":  {platform.KeyEscape, platform.PadStart},
				"choose": {platform.KeyEnter, platform.KeySpace, platform.PadA, platform.PadStart},
				"erase":  {platform.KeyDelete, platform.PadX},
				"up":     {platform.KeyUp, platform.KeyW, platform.PadUp, platform.PadLeftStickUp},
				"down":   {platform.KeyDown, platform.KeyS, platform.PadDown, platform.PadLeftStickDown},
			},
		},
	}
}

// Game is the first system to run, and holds what all the scenes share.
type Game struct {
	assets
	level *level `state:"-"` // the newest, for tests to look at
}

type assets struct {
	art     *art.Art
	sounds  sound.Sounds
	tiles   *tileMap
	terrain render.Sprite
}

// Start loads the assets, and gives way to the title.
func (g *Game) Start(t *engine.Tick) (err error) {
	if g.art, err = art.Load(image.Pt(screenWidth, screenHeight)); err != nil {
		return err
	}
	if g.tiles, err = parseTileMap(levelText); err != nil {
		return fmt.Errorf("level.txt: %w", err)
	}
	if g.terrain, err = art.Terrain(g.tiles.size(), g.tiles.groundAt); err != nil {
		return err
	}
	if g.sounds, err = sound.Load(); err != nil {
		return err
	}
	g.sounds.Music.Play(t, audio.Loop(), audio.RealTime(), audio.In(music))
	g.showTitle(t)
	return nil
}

// showTitle replaces the top scene with the title.
func (g *Game) showTitle(t *engine.Tick) {
	music.SetVolume(t, 1, musicFade)
	g.level = newLevel(t, g)
	s := &title{level: g.level}
	s.menu = &menu{assets: g.assets, top: 96, hidden: 1, slots: &slotScreen{game: g}, options: []option{
		{"CONTINUE", func(t *engine.Tick) { s.reading = t.Load(saveName, g.newSystems) }},
		{"PLAY", g.play},
		{"QUIT", (*engine.Tick).Quit},
	}}
	t.Replace(s, s.menu)
}

// newSystems makes a level at its start, to play or for a load to fill.
func (g *Game) newSystems(t *engine.Tick, _ []string) []engine.System {
	g.level = newLevel(t, g)
	return g.level.systems()
}

// play replaces the top scene with the level, from its start.
func (g *Game) play(t *engine.Tick) { t.Replace(g.newSystems(t, nil)...) }

// pause freezes the level under a menu.
func (g *Game) pause(t *engine.Tick, l *level) {
	g.sounds.Choose.Play(t, audio.Pitch(0.75))
	music.SetVolume(t, 0.35, musicFade)
	slots := &slotScreen{game: g, level: l}
	t.PushOver(&pause{font: g.art.Font}, &menu{assets: g.assets, top: 92, back: (*engine.Tick).Pop, slots: slots, options: []option{
		{"RESUME", (*engine.Tick).Pop},
		{"RESTART", popThen(g.play)},
		{"TITLE", popThen(g.showTitle)},
	}})
}

// win freezes the level under the results.
func (g *Game) win(t *engine.Tick, l *level) {
	t.PushOver(newResults(l), &menu{assets: g.assets, top: 128, options: []option{
		{"PLAY AGAIN", popThen(g.play)},
		{"TITLE", popThen(g.showTitle)},
	}})
}

// popThen closes the top scene first, so that next replaces the one below.
func popThen(next func(*engine.Tick)) func(*engine.Tick) {
	return func(t *engine.Tick) {
		t.Pop()
		next(t)
	}
}
