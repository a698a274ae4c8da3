package savetest

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/internal/savetest/testdata/enemy"
	"github.com/isotick/isotick/engine/internal/savetest/testdata/player"
)

// These tests save one version of a game, and load another.

var none = engine.Config{}

func TestARenamedFieldLoadsOnlyIfTheGameSaysSo(t *testing.T) {
	var c engine.Config
	{
		type hero struct{ gold int }
		c = saveOf(t, none, boxOf(hero{900}))
	}
	type purse struct{ coins int }
	type hero struct {
		coins int
		purse purse
	}
	now := boxOf(hero{coins: 5})
	refused(t, loadInto(t, c, nil, now), `system "box"`, `add {"hero.gold": "its new name"} to Config.SaveChanges`)
	if now.v.coins != 5 {
		t.Errorf("the failed load has left %+v", now.v)
	}
	for _, change := range []struct {
		history engine.SaveChanges
		want    hero
	}{
		{engine.SaveChanges{{"hero.gold": "coins"}}, hero{coins: 900}},
		{engine.SaveChanges{{"hero.gold": "purse.coins"}}, hero{purse: purse{900}}},
		{engine.SaveChanges{{"hero.gold": "money"}, {}, {"hero.money": "coins"}}, hero{coins: 900}},
		{engine.SaveChanges{{"knight.gold": "coins"}, {"knight": "hero"}}, hero{coins: 900}},
		{engine.SaveChanges{{"hero.gold": ""}}, hero{}},
	} {
		now := boxOf(hero{})
		if err := loadInto(t, c, change.history, now); err != nil || now.v != change.want {
			t.Errorf("%v: got %+v, %v", change.history, now.v, err)
		}
	}
	refused(t, loadInto(t, c, engine.SaveChanges{{"hero.gold": "cions"}}, boxOf(hero{})), `renamed to "cions"`)
}

func TestAChangeAppliesOnlyToOlderSaves(t *testing.T) {
	type hero struct{ gold, coins int }
	swap := engine.SaveChanges{{"hero.gold": "coins", "hero.coins": "gold"}}
	before, after := boxOf(hero{}), boxOf(hero{})
	must(t, loadInto(t, saveOf(t, none, boxOf(hero{1, 2})), swap, before))
	must(t, loadInto(t, saveOf(t, engine.Config{SaveChanges: swap}, boxOf(hero{1, 2})), swap, after))
	if before.v != (hero{2, 1}) || after.v != (hero{1, 2}) {
		t.Errorf("the older save gives %+v, and the newer %+v", before.v, after.v)
	}
	refused(t, loadInto(t, saveOf(t, none, boxOf(hero{1, 2})), engine.SaveChanges{{"hero.gold": "coins"}}, boxOf(hero{})), "into one field")
}

func TestTheKeysOfAMapStayApart(t *testing.T) {
	var c engine.Config
	{
		type cell struct{ x, y int }
		grid := map[cell]int{}
		for i := range 1000 {
			grid[cell{i % 40, i / 40}] = i
		}
		c = saveOf(t, none, boxOf(grid))
	}
	type cell struct{ column, row int }
	now := boxOf(map[cell]int{})
	refused(t, loadInto(t, c, nil, now), "cell.x")
	refused(t, loadInto(t, c, engine.SaveChanges{{"cell.x": "column", "cell.y": ""}}, now), "1000 saved keys are only 40")
	must(t, loadInto(t, c, engine.SaveChanges{{"cell.x": "column", "cell.y": "row"}}, now))
	if len(now.v) != 1000 || now.v[cell{3, 2}] != 83 {
		t.Errorf("there are %d entries", len(now.v))
	}
}

func TestAFieldMayMoveIntoAnEmbeddedStructAndOut(t *testing.T) {
	type stats struct{ xp int }
	type flat struct {
		xp     int
		chosen *int
	}
	type nested struct {
		stats
		chosen *int
	}
	from, in, out := boxOf(flat{xp: 70}), boxOf(nested{}), boxOf(flat{})
	from.v.chosen = &from.v.xp
	must(t, loadInto(t, saveOf(t, none, from), nil, in))
	must(t, loadInto(t, saveOf(t, none, in), nil, out))
	if in.v.xp != 70 || in.v.chosen != &in.v.xp || out.v.xp != 70 || out.v.chosen != &out.v.xp {
		t.Errorf("got %+v, and then %+v", in.v, out.v)
	}
}

func TestATypeInAnInterfaceMayBeRenamedOrDropped(t *testing.T) {
	type bat struct{ hunger int }
	type vampire struct{ thirst int }
	c := saveOf(t, none, boxOf([]any{&bat{3}, 4}, &bat{}))
	now := boxOf([]any{}, &vampire{})
	refused(t, loadInto(t, c, nil, now), `{"bat": "its new name"}`)
	refused(t, loadInto(t, c, engine.SaveChanges{{"bat": "vampyre"}}, now), "renamed to *vampyre")
	must(t, loadInto(t, c, engine.SaveChanges{{"bat": "vampire", "bat.hunger": "thirst"}}, now))
	if !reflect.DeepEqual(now.v, []any{&vampire{3}, 4}) {
		t.Errorf("got %v", now.v)
	}
	if must(t, loadInto(t, c, engine.SaveChanges{{"bat": ""}}, now)); !reflect.DeepEqual(now.v, []any{nil, 4}) {
		t.Errorf("with the type dropped, got %v", now.v)
	}
}

func TestASystemMayBeRenamedOrDropped(t *testing.T) {
	friend := &player.System{Health: 8}
	c := saveOf(t, none, friend, boxOf[any](friend))
	type hero struct{ player.System }
	renamed, pointing := &hero{}, boxOf[any](nil)
	refused(t, loadInto(t, c, nil, renamed, pointing), `{"System": "its new name"}`)
	must(t, loadInto(t, c, engine.SaveChanges{{"System": "hero"}}, renamed, pointing))
	if renamed.Health != 8 || pointing.v != any(renamed) {
		t.Errorf("got %+v and %v", renamed, pointing.v)
	}
	if must(t, loadInto(t, c, engine.SaveChanges{{"System": ""}}, pointing)); pointing.v != nil {
		t.Errorf("the dropped system is now %v", pointing.v)
	}
}

func TestAHookMendsWhatAnOlderSaveLacks(t *testing.T) {
	type walker struct{ x int }
	type runner struct{ x, speed int }
	history := engine.SaveChanges{{}}
	newGame := func() *box[[]runner] {
		return &box[[]runner]{mend: func(all *[]runner, version int) error {
			for i := range *all {
				if version < 1 {
					(*all)[i].speed = 3
				}
				if (*all)[i].x < 0 {
					return errors.New("it is off the map")
				}
			}
			return nil
		}}
	}
	old, recent := newGame(), newGame()
	must(t, loadInto(t, saveOf(t, none, boxOf([]walker{{1}})), history, old))
	must(t, loadInto(t, saveOf(t, engine.Config{SaveChanges: history}, boxOf([]runner{{1, 0}})), history, recent))
	if old.v[0] != (runner{1, 3}) || recent.v[0] != (runner{1, 0}) {
		t.Errorf("got %v and %v", old.v, recent.v)
	}
	c, global := saveOf(t, engine.Config{Global: []engine.System{boxOf([]walker{{-1}})}}), newGame()
	c.Global = []engine.System{global}
	if refused(t, loadInto(t, c, nil, &sign{}), "off the map"); global.v != nil {
		t.Errorf("the refused load has left %v", global.v)
	}
}

func TestAnOlderGameRefusesANewerSave(t *testing.T) {
	type older struct{ x int }
	type newer struct{ x, y int }
	refused(t, loadInto(t, saveOf(t, none, boxOf(newer{1, 2})), nil, boxOf(older{x: 3})), "older.y")
	refused(t, loadInto(t, saveOf(t, engine.Config{SaveChanges: engine.SaveChanges{{}}}, boxOf(older{})), nil, boxOf(older{})), "from a newer game")
}

func TestAValueThatWouldNotBeExactIsRefused(t *testing.T) {
	refused(t, loadInto(t, saveOf(t, none, boxOf(0.1)), nil, boxOf(float32(0))), "0.1 there")
	refused(t, loadInto(t, saveOf(t, none, boxOf(1<<24+1)), nil, boxOf(float32(0))), "a float32 cannot hold")
	refused(t, loadInto(t, saveOf(t, none, boxOf([3]int{1, 2, 3})), nil, boxOf([2]int{})), "an array of 3")
}

func TestNamesThatTwoPackagesHaveAreToldApart(t *testing.T) {
	idle := []any{player.Idle{For: 1}, enemy.Idle{For: 2}}
	c := saveOf(t, none, &player.System{Health: 1}, &enemy.System{Health: 2}, boxOf(idle, idle...))
	friend, foe, states := &player.System{}, &enemy.System{}, boxOf([]any{}, enemy.Idle{}, player.Idle{})
	must(t, loadInto(t, c, nil, foe, friend, states))
	if friend.Health != 1 || foe.Health != 2 || !reflect.DeepEqual(states.v, idle) {
		t.Errorf("got %v, %v and %#v", friend, foe, states.v)
	}
	refused(t, loadInto(t, c, nil, &enemy.System{}, &enemy.System{}, boxOf([]any{}, idle...)), `named "System"`)
	refused(t, loadInto(t, c, nil, friend, foe, boxOf([]any{}, enemy.Idle{})), `"player.Idle"`)

	moved := boxOf[any](nil, enemy.Idle{})
	if must(t, loadInto(t, saveOf(t, none, boxOf(idle[0], idle[0])), nil, moved)); moved.v != (enemy.Idle{For: 1}) {
		t.Errorf("a type that has moved to another package loads as %#v", moved.v)
	}
}

func TestAKeptArrayOfStructsLoads(t *testing.T) {
	from, to := boxOf([2]item{{"a", 1}, {"b", 2}}), boxOf([2]item{})
	if must(t, loadInto(t, saveOf(t, none, from), nil, to)); to.v != from.v {
		t.Errorf("got %v", to.v)
	}
}

func TestOneErrorNamesEachRenamedFieldOnceAndIsAWarningToo(t *testing.T) {
	var c engine.Config
	{
		type thief struct{ gold, health, luck int }
		c = saveOf(t, none, boxOf([]thief{{1, 2, 3}, {4, 5, 6}}))
	}
	type thief struct{ coins, health, fortune int }
	p, to := launch(t, c), boxOf([]thief{{coins: 7, fortune: 8}})
	err := p.load("slot", to)
	refused(t, err, `{"thief.gold": "its new name"}`, `{"thief.luck": "its new name"}`)
	if err == nil || strings.Count(err.Error(), "\n") != 1 || to.v[0] != (thief{7, 0, 8}) || len(p.warnings) != 1 || p.warnings[0].Error() != err.Error() {
		t.Errorf("the error is %v, the warnings are %v, and the state is %v", err, p.warnings, to.v)
	}
}

// A labelled is a system that keeps its one number under any name.
type labelled struct {
	name string
	n    int
}

func (l *labelled) State(s *engine.State) { s.Keep(l.name, &l.n) }

func TestAVariableMayBeRenamedToANameWithADot(t *testing.T) {
	to := &labelled{name: "hero.coins"}
	if must(t, loadInto(t, saveOf(t, none, &labelled{"hero.gold", 900}), engine.SaveChanges{{"labelled.hero.gold": "hero.coins"}}, to)); to.n != 900 {
		t.Errorf("got %d", to.n)
	}
}
