package game

import (
	"errors"
	"strconv"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/cmd/platformer/internal/art"
	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/render"
)

// title draws the game's name, over the start of a level that is not running. It
// has the menu offer to continue, if there is a save to continue from.
type title struct {
	level *level
	menu  *menu

	reading engine.Job // of the save: first to check it, and later to load it
	badSave bool
}

func (s *title) Start(t *engine.Tick) error {
	s.reading = t.CheckSave(saveName)
	return nil
}

func (s *title) State(state *engine.State) {
	state.Keep("reading", &s.reading)
	state.Keep("badSave", &s.badSave)
}

func (s *title) Step(t *engine.Tick) {
	if !s.reading.Done(t) {
		return
	}
	err := s.reading.Err(t)
	s.reading, s.badSave = engine.Job{}, err != nil && !errors.Is(err, engine.ErrNoSave)
	s.menu.selected, s.menu.hidden = 0, 0
	if err != nil {
		s.menu.hidden = 1
	}
}

func (s *title) Draw(f *render.Frame) {
	l := s.level
	l.scenery.Draw(f)
	l.items.Draw(f)
	l.player.Draw(f)

	f.ResetCamera()
	f.SetLayer(textLayer)
	at := mgl32.Vec2{screenWidth / 2, 52 + 1.5*sway(f, 4*time.Second, 0)}
	l.art.Font.Write(f, "LAMPLIGHTER", at, art.Center, 3, gold)
	l.art.Font.Write(f, "CARRY THE FLAME TO THE LIGHTHOUSE", mgl32.Vec2{screenWidth / 2, 70}, art.Center, 1, cream)
	if s.badSave {
		l.art.Font.Write(f, "THE SAVED GAME CANNOT BE LOADED", mgl32.Vec2{screenWidth / 2, 82}, art.Center, 1, lilac)
	}
	l.art.Font.Write(f, "ARROWS: RUN   SPACE: JUMP   ESC: PAUSE   TAB: SLOTS", mgl32.Vec2{screenWidth / 2, 175}, art.Center, 1, lilac)
}

// pause draws the panel behind the pause menu.
type pause struct{ font art.Font }

func (s *pause) Draw(f *render.Frame) {
	drawPanel(f, s.font, "PAUSED", mgl32.Vec2{116, 84})
	s.font.Write(f, "TAB: SAVE", mgl32.Vec2{screenWidth / 2, 144}, art.Center, 1, lilac)
}

// results draws how a level went.
type results struct {
	font  art.Font
	lines [3]struct{ label, value string }
}

func newResults(l *level) *results {
	return &results{font: l.art.Font, lines: [...]struct{ label, value string }{
		{"EMBERS", string(l.appendScore(nil))},
		{"TIME", string(l.appendClock(nil))},
		{"FALLS", strconv.Itoa(l.falls)},
	}}
}

func (s *results) Draw(f *render.Frame) {
	drawPanel(f, s.font, "ALL ALIGHT!", mgl32.Vec2{164, 128})
	for i, line := range s.lines {
		y := 76 + 13*float32(i)
		s.font.Write(f, line.label, mgl32.Vec2{screenWidth/2 - 46, y}, art.Left, 1, lilac)
		s.font.Write(f, line.value, mgl32.Vec2{screenWidth/2 + 46, y}, art.Right, 1, cream)
	}
}

// drawPanel dims the scenes below, and draws a box in the middle of the screen.
func drawPanel(f *render.Frame, font art.Font, heading string, size mgl32.Vec2) {
	corner, border := f.Size().Sub(size).Mul(0.5), mgl32.Vec2{2, 2}
	f.Rect(mgl32.Vec2{}, f.Size(), ink.Fade(0.4))
	f.Rect(corner, size, ink.Fade(0.85))
	f.Outline(corner.Add(border), size.Sub(border.Mul(2)), 0, 1, lilac.Fade(0.5))
	font.Write(f, heading, mgl32.Vec2{screenWidth / 2, corner[1] + 26}, art.Center, 2, gold)
}
