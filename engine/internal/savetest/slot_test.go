package savetest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
)

func TestAGameCanFallBackOnThePreviousSave(t *testing.T) {
	c, game := engine.Config{SaveFolder: t.TempDir()}, boxOf(0)
	p := launch(t, c, game)
	for game.v = 1; game.v <= 3; game.v++ {
		must(t, p.save("slot"))
	}
	must(t, os.Truncate(filepath.Join(c.SaveFolder, "slot.save"), 70))
	refused(t, p.load("slot", boxOf(0)), "damaged")
	for range 2 { // A damaged save does not take the place of the previous one.
		game = boxOf(0)
		if must(t, p.load(engine.Previous("slot"), game)); game.v != 2 {
			t.Errorf("the previous save has %d", game.v)
		}
		must(t, p.save("slot"))
	}
	refused(t, p.save(engine.Previous("slot")), "with no folder")
}

func TestASaveThatCouldNotBeLoadedIsNeverLost(t *testing.T) {
	newer := engine.Config{SaveChanges: engine.SaveChanges{{}}}
	damaged := engine.Config{SaveFolder: folderWith(t, []byte("junk"))}
	for why, c := range map[string]engine.Config{"damaged": damaged, "newer": saveOf(t, newer, boxOf(1)), "unfit": saveOf(t, none, boxOf("text"))} {
		c.SaveChanges = nil
		unread, err := os.ReadFile(filepath.Join(c.SaveFolder, "slot.save"))
		must(t, err)
		p := launch(t, c, boxOf(0))
		for range 2 {
			refused(t, p.load("slot", boxOf(0)), "cannot load")
		}
		p.Close()
		p = launch(t, c, boxOf(0))
		must(t, errors.Join(p.save("slot"), p.save("slot"), p.save("slot")))
		must(t, p.job(func(t *engine.Tick) engine.Job { return t.DeleteSave("slot") }))
		kept, _ := filepath.Glob(filepath.Join(c.SaveFolder, "*", "*"))
		if len(kept) != 1 {
			t.Fatalf("%s: the folders have %v", why, kept)
		}
		if content, _ := os.ReadFile(kept[0]); !bytes.Equal(content, unread) {
			t.Errorf("%s: %s is another file", why, kept[0])
		}
	}
}

// A slotMenu saves, lists and deletes, and keeps what it has seen.
type slotMenu struct {
	listing engine.Job
	seen    [][]engine.Slot
}

func (m *slotMenu) State(s *engine.State) { s.Keep("", m) }

func (m *slotMenu) Step(t *engine.Tick) {
	if m.listing.Done(t) {
		m.seen = append(m.seen, t.Slots())
	}
	switch t.N {
	case 2:
		t.SaveWith("autumn", engine.SaveOptions{Note: []byte("Harvest\xff")})
	case 3:
		t.DeleteSave("autumn")
	}
	m.listing = t.ListSaves()
}

func TestWhatAStepLearnsOfTheSlotsIsRecorded(t *testing.T) {
	var recording bytes.Buffer
	old, err := os.ReadFile("testdata/version1.save")
	must(t, err)
	c := engine.Config{Name: "cave", SaveFolder: folderWith(t, old), Record: &recording, SyncTest: 2, SaveChanges: engine.SaveChanges{{}}}
	then := time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC)
	must(t, os.Chtimes(filepath.Join(c.SaveFolder, "slot.save"), then, then))
	must(t, os.WriteFile(filepath.Join(c.SaveFolder, "bad.save"), nil, 0o666))
	menu := &slotMenu{}
	g := enginetest.New(t, c, menu)
	g.Run(4)
	want := g.Loop.Hash()
	g.Close()

	var lines []string
	for _, slots := range menu.seen {
		for _, s := range slots {
			lines = append(lines, fmt.Sprintf("%s %q %d %v %s", s.Name, s.Note, s.Version, s.Time.Equal(then), s.Problem))
		}
	}
	others := []string{`bad "" 0 false it is damaged: it is empty`, `slot "" 0 true `}
	if !slices.Equal(lines, slices.Concat(others, []string{`autumn "Harvest\xff" 1 false `}, others, others)) || time.Since(menu.seen[1][0].Time) > time.Minute {
		t.Errorf("the menu saw %q", lines)
	}
	if got := enginetest.Replay(t, &recording, engine.Config{Name: "cave"}, &slotMenu{}); got != want {
		t.Errorf("with no files, the replay ends on %x, and not on %x", got, want)
	}
}

func TestAMenuThatStaysOpenIsLeftOutOfItsSave(t *testing.T) {
	menu, p := &hookless{}, launch(t, none, &climber{})
	saveWith := func(o engine.SaveOptions) error {
		return p.job(func(t *engine.Tick) engine.Job { return t.SaveWith("slot", o) })
	}
	p.step(func(t *engine.Tick) { t.PushOver(menu) })
	must(t, saveWith(engine.SaveOptions{LeaveOut: 1}))
	refused(t, saveWith(engine.SaveOptions{LeaveOut: 2}), "at least one scene")
	refused(t, saveWith(engine.SaveOptions{LeaveOut: 1, Note: make([]byte, 64<<10+1)}), "its note")
	hero := &climber{}
	if must(t, p.load("slot", hero)); hero.x != 2 || menu.steps != 7 {
		t.Errorf("the climber is at %d, and the menu has had %d steps", hero.x, menu.steps)
	}
}
