package game

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/platform"
)

func newGame() enginetest.Setup {
	g := &Game{}
	return enginetest.Setup{Config: Config(), First: []engine.System{g}, NewSystems: g.newSystems}
}

func TestEverySaveOfARunGoesOnAsTheRunDid(t *testing.T) {
	enginetest.SaveAndLoad(t, newGame, func(g *enginetest.Game, tick int) {
		g.Press(platform.KeyRight)
		if tick%40 == 1 {
			g.Tap(platform.KeySpace)
		}
	}, 400, 10, 100, 250)
}

func TestOldSavesLoad(t *testing.T) {
	enginetest.LoadAll(t, newGame, "testdata/saves")
}

func TestTheReleasesSaveHasItsEmbersUnderTheirNewName(t *testing.T) {
	file, err := os.ReadFile("testdata/saves/release.save")
	if err != nil {
		t.Fatal(err)
	}
	for _, declared := range []bool{true, false} {
		c := Config()
		if c.SaveFolder = t.TempDir(); !declared {
			c.SaveChanges = nil
		}
		if err := os.WriteFile(filepath.Join(c.SaveFolder, saveName+".save"), file, 0o666); err != nil {
			t.Fatal(err)
		}
		b := newBot(t, c)
		b.wait(1)
		b.tap(platform.KeyEnter)
		if b.wait(1); b.showing("hud") != declared || declared && b.game.level.items.collected != 10 {
			t.Errorf("declared %v: playing %v, with %d embers", declared, b.showing("hud"), b.game.level.items.collected)
		}
	}
}

func TestSlots(t *testing.T) {
	c := Config()
	c.SaveFolder, c.SyncTest = t.TempDir(), 2
	b := playing(t, c)
	// The second slot is saved twice, at different places, and the first is saved and erased.
	var places []float32
	for _, column := range []float32{5, 7} {
		b.runTo(column)
		b.wait(20)
		places = append(places, b.pos()[0])
		b.tap(platform.KeyEscape, platform.KeyTab, platform.KeyEnter, platform.KeyDelete, platform.KeyDown, platform.KeyEnter)
		if b.wait(1); !b.showing("slotScreen") {
			t.Fatal("the screen has not stayed open")
		}
		b.tap(platform.KeyEscape, platform.KeyEscape)
	}
	b.Close()
	for _, want := range []float32{places[1], places[0]} {
		b = newBot(t, c)
		b.tap(platform.KeyTab, platform.KeyEnter)
		if b.wait(2); b.showing("hud") {
			t.Fatal("an erased slot has loaded")
		}
		b.tap(platform.KeyDown, platform.KeyEnter)
		if b.wait(2); !b.showing("hud") || b.showing("pause") || b.pos()[0] != want {
			t.Errorf("the player is at %v, and was saved at %v", b.pos(), want)
		}
		// With the file damaged, the game falls back on the previous one.
		if err := os.Truncate(filepath.Join(c.SaveFolder, "slot2.save"), 100); err != nil {
			t.Fatal(err)
		}
	}
}
