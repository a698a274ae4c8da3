package game

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/cmd/platformer/internal/art"
	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
)

// slotNames are the player's own saves, beside the one that the lanterns write.
var slotNames = [...]string{"slot1", "slot2", "slot3"}

// slotsPressed reads controls, and not an action: a recording has its own bindings, and
// those from before the game had slots would not have that action.
func slotsPressed(t *engine.Tick) bool {
	return t.Input.Control(platform.KeyTab).Pressed() || t.Input.Control(platform.PadY).Pressed()
}

// A slotScreen lists the slots. Over the pause menu it saves the level, and stays
// open. Over the title it loads one.
type slotScreen struct {
	game  *Game
	level *level // to save, or nil

	state struct {
		selected        int
		slots           []engine.Slot
		working, listed engine.Job
		fallBack        string // the save to try if the load in progress fails
		failed          bool
	}
}

func (s *slotScreen) State(state *engine.State) { state.Keep("state", &s.state) }

func (s *slotScreen) Start(t *engine.Tick) error {
	s.state.listed = t.ListSaves()
	return nil
}

func (s *slotScreen) Step(t *engine.Tick) {
	st, n := &s.state, len(slotNames)
	if st.listed.Done(t) {
		st.slots, st.listed = t.Slots(), engine.Job{}
	}
	if st.working.Done(t) {
		st.failed, st.working = st.working.Err(t) != nil, engine.Job{}
		if st.failed && st.fallBack != "" {
			st.failed, st.working = false, t.Load(st.fallBack, s.game.newSystems)
		}
		st.fallBack = ""
	}
	st.selected = (st.selected + (t.Input.Action("down").Presses-t.Input.Action("up").Presses)%n + n) % n
	name := slotNames[st.selected]
	_, inUse := s.find(name)
	switch {
	case st.working != engine.Job{}:
	case t.Input.Action("pause").Pressed() || slotsPressed(t):
		t.Pop()
	case t.Input.Action("erase").Pressed():
		st.working, st.listed = t.DeleteSave(name), t.ListSaves()
	case t.Input.Action("choose").Pressed() && s.level != nil:
		note := fmt.Appendf(nil, "%s  %s", s.level.appendScore(nil), s.level.appendClock(nil))
		// This screen and the pause menu beneath it are no part of the save.
		st.working, st.listed = t.SaveWith(name, engine.SaveOptions{Note: note, LeaveOut: 2}), t.ListSaves()
	case t.Input.Action("choose").Pressed() && inUse:
		st.working, st.fallBack = t.Load(name, s.game.newSystems), engine.Previous(name)
	}
}

func (s *slotScreen) find(name string) (slot engine.Slot, found bool) {
	if i := slices.IndexFunc(s.state.slots, func(slot engine.Slot) bool { return slot.Name == name }); i >= 0 {
		return s.state.slots[i], true
	}
	return slot, false
}

func (s *slotScreen) Draw(f *render.Frame) {
	font, heading, hint := s.game.art.Font, "LOAD", "ENTER: CHOOSE   DELETE: ERASE"
	if s.level != nil {
		heading = "SAVE"
	}
	if s.state.failed {
		hint = "THAT DID NOT WORK"
	}
	f.Rect(mgl32.Vec2{}, f.Size(), lilac.Mix(ink, 0.6))
	drawPanel(f, font, heading, mgl32.Vec2{260, 120})
	for i, name := range slotNames {
		line, c := "EMPTY", cream
		if slot, found := s.find(name); slot.Problem != "" {
			line = "DAMAGED"
		} else if found {
			line = string(slot.Note) + slot.Time.Local().Format("  2006-01-02 15:04")
		}
		if i == s.state.selected {
			c = gold
		}
		font.Write(f, fmt.Sprintf("%d: %s", i+1, line), mgl32.Vec2{48, 82 + 14*float32(i)}, art.Left, 1, c)
	}
	font.Write(f, hint, mgl32.Vec2{screenWidth / 2, 138}, art.Center, 1, lilac)
}
