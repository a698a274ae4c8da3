package game

import (
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/cmd/platformer/internal/art"
	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/render"
)

type option struct {
	label  string
	choose func(*engine.Tick)
}

// A menu is a list to choose from. It reads its input in steps, as the rest of
// the game does, so a recording holds every choice.
type menu struct {
	assets
	top      float32 // where the first option stands
	options  []option
	back     func(*engine.Tick) // what the pause button does, if anything
	slots    *slotScreen        // what the slots button opens a copy of, if anything
	selected int
	hidden   int // how many of the first options are not on offer
}

func (m *menu) Step(t *engine.Tick) {
	options := m.options[m.hidden:]
	n := len(options)
	moves := t.Input.Action("down").Presses - t.Input.Action("up").Presses
	m.selected = (m.selected + moves%n + n) % n
	if moves != 0 {
		m.sounds.Move.Play(t)
	}
	if m.back != nil && t.Input.Action("pause").Pressed() {
		m.back(t)
	} else if m.slots != nil && slotsPressed(t) {
		t.Push(new(*m.slots))
	} else if t.Input.Action("choose").Pressed() {
		m.sounds.Choose.Play(t)
		options[m.selected].choose(t)
	}
}

func (m *menu) Draw(f *render.Frame) {
	for i, o := range m.options[m.hidden:] {
		at, c := mgl32.Vec2{screenWidth / 2, m.top + 13*float32(i)}, cream
		if i == m.selected {
			c = gold
			left := 3*float32(len(o.label)) + 5 + sway(f, 800*time.Millisecond, 0)
			m.art.Font.Write(f, ">", at.Sub(mgl32.Vec2{left, 0}), art.Right, 1, c)
		}
		m.art.Font.Write(f, o.label, at, art.Center, 1, c)
	}
}

func (m *menu) State(s *engine.State) {
	s.Keep("selected", &m.selected)
	s.Keep("hidden", &m.hidden)
}

func (m *menu) Hash(h *engine.Hash) { h.Int(m.selected) }
