package savetest

import (
	"testing"

	"github.com/isotick/isotick/engine"
)

type spell struct {
	name string
	cost int
	cast func() int
}

func spellOf(name string, cost int) spell { return spell{name, cost, func() int { return cost }} }

// holding saves a game whose state is v, and returns its config with other names in it.
func holding[T any](t *testing.T, v T, table, tableNow any) engine.Config {
	t.Helper()
	c := saveOf(t, engine.Config{Names: map[string]any{"spells": table}}, boxOf(v))
	c.Names = map[string]any{"spells": tableNow}
	return c
}

func TestATableWithANameGivesNamesToItsEntriesAndTheirFunctions(t *testing.T) {
	// Each makes a table of some spells, and returns a way to its entries.
	for kind, tableOf := range map[string]func(spells []spell) (table any, entry func(int) *spell){
		"a slice": func(spells []spell) (any, func(int) *spell) {
			return spells, func(i int) *spell { return &spells[i] }
		},
		"a slice of interfaces": func(spells []spell) (any, func(int) *spell) {
			var table []any
			for _, s := range spells {
				table = append(table, &s)
			}
			return table, func(i int) *spell { return table[i].(*spell) }
		},
		"a map": func(spells []spell) (any, func(int) *spell) {
			table := map[string]*spell{}
			for _, s := range spells {
				table[s.name] = &s
			}
			return table, func(i int) *spell { return table[spells[i].name] }
		},
		"a map of slices": func(spells []spell) (any, func(int) *spell) {
			return map[int][]spell{7: spells}, func(i int) *spell { return &spells[i] }
		},
	} {
		t.Run(kind, func(t *testing.T) {
			type wizard struct {
				known   map[*spell]int
				casting func() int
			}
			old, was := tableOf([]spell{spellOf("fire", 1), spellOf("ice", 2)})
			now, is := tableOf([]spell{spellOf("wind", 3), spellOf("ice", 4), spellOf("fire", 5)})
			c, to := holding(t, wizard{map[*spell]int{was(0): 9}, was(1).cast}, old, now), boxOf(wizard{})
			if must(t, loadInto(t, c, nil, to)); to.v.known[is(2)] != 9 || to.v.casting() != 4 {
				t.Errorf("the wizard knows %v, and casts %d", to.v.known, to.v.casting())
			}
		})
	}
}

func TestAnEntryOfATableMayBeRenamed(t *testing.T) {
	old, now := []spell{spellOf("fire", 1)}, []spell{spellOf("flame", 1)}
	c, to := holding(t, &old[0], old, now), boxOf[*spell](nil)
	refused(t, loadInto(t, c, nil, to), `{"spells[fire]": "its new name"}`)
	if must(t, loadInto(t, c, engine.SaveChanges{{"spells[fire]": "spells[flame]"}}, to)); to.v != &now[0] {
		t.Errorf("got %v", to.v)
	}
}

func TestEntriesWithNoStringGoByTheirOrder(t *testing.T) {
	old, now := []levelData{{1}, {2}, {3}}, []levelData{{4}, {5}, {6}}
	c, to := holding(t, []*levelData{&old[2], &old[0]}, old, now), boxOf([]*levelData{})
	if must(t, loadInto(t, c, nil, to)); to.v[0] != &now[2] || to.v[1] != &now[0] {
		t.Errorf("got %v", to.v)
	}
}

func TestWhatAVariableWithANameLeadsToIsStillSavedIfItIsKept(t *testing.T) {
	from, to := boxOf([]*item{{"axe", 1}}), boxOf([]*item{{"axe", 1}})
	c := engine.Config{SaveFolder: t.TempDir(), Names: map[string]any{"bag": &from.v}}
	p := launch(t, c, from)
	p.step(func(*engine.Tick) { from.v[0].damage = 2 })
	must(t, p.save("slot"))
	c.Names = map[string]any{"bag": &to.v}
	if must(t, loadInto(t, c, nil, to)); to.v[0].damage != 2 {
		t.Errorf("got %v", to.v[0])
	}
}

func TestTheErrorForAFunctionSaysWhichItIs(t *testing.T) {
	refused(t, launch(t, none, boxOf(easeIn)).save("slot"), "savetest.easeIn)")
}
