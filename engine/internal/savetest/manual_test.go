package savetest

import (
	"testing"

	"github.com/isotick/isotick/engine"
)

// This file has the code of docs/saves.md, under "When the game changes".

type party struct{ members []adventurer }

type adventurer struct{ coins, speed int }

func (p *party) State(s *engine.State) {
	s.Keep("members", &p.members)
	s.AfterLoad(func(_ *engine.Tick, version int) error {
		if version < 2 {
			for i := range p.members {
				p.members[i].speed = 3
			}
		}
		return nil
	})
}

func TestTheManualsChanges(t *testing.T) {
	type adventurer struct{ gold int }
	config := saveOf(t, none, boxOf([]adventurer{{900}}))
	config.SaveChanges = engine.SaveChanges{
		{"adventurer.gold": "coins"}, // version 1
		{},                           // version 2: adventurers have a speed
	}
	config.SaveChanges[0]["box"], config.SaveChanges[0]["box.v"] = "party", "members"
	p := &party{}
	if must(t, launch(t, config).load("slot", p)); p.members[0].coins != 900 || p.members[0].speed != 3 {
		t.Errorf("got %+v", p.members)
	}
}
