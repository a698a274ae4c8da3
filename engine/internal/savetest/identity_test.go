package savetest

import (
	"embed"
	"encoding/binary"
	"errors"
	"fmt"
	"math/big"
	"math/rand"
	"net/netip"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"
	_ "time/tzdata" // The test must not depend on the system's zones.

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/internal/savetest/testdata/player"
)

type item struct {
	name   string
	damage int
}

type levelData struct{ width int }

func TestAReferenceThatAStepHasSetIsNamedOrRefused(t *testing.T) {
	type progress struct {
		level *levelData `state:"ref"`
	}
	levels := []levelData{{10}, {20}, {30}}
	for _, atStart := range []*levelData{nil, &levels[0]} {
		for _, names := range []map[string]any{nil, {"caves": &levels[2]}} {
			c, from, to := engine.Config{Names: names, SaveFolder: t.TempDir()}, boxOf(progress{atStart}), boxOf(progress{atStart})
			p := launch(t, c, from)
			p.step(func(*engine.Tick) { from.v.level = &levels[2] })
			if err := p.save("slot"); names == nil {
				refused(t, err, `system "box"`, "v.level", "Config.Names")
			} else if must(t, loadInto(t, c, nil, to)); to.v.level != &levels[2] {
				t.Errorf("the level is %v", to.v.level)
			}
		}
	}
	// The same holds for one that the system was made with.
	c := saveOf(t, none, boxOf(progress{&levels[2]}))
	refused(t, loadInto(t, c, nil, boxOf(progress{&levels[0]})), "box.v.level")
	refused(t, loadInto(t, c, nil, boxOf(progress{})), "box.v.level")
	must(t, loadInto(t, c, nil, boxOf(progress{&levels[2]})))
}

// An armoury holds a table outside its state.
type armoury struct {
	items []item `state:"-"`
	held  *item  `state:"ref"`
}

func (a *armoury) State(s *engine.State) { s.Keep("", a) }

func TestAnEntryOfATableIsFoundWhereverItHasMoved(t *testing.T) {
	c, from := engine.Config{SaveFolder: t.TempDir()}, &armoury{items: []item{{"sword", 5}, {"bow", 3}}}
	p := launch(t, c, from)
	from.held = &from.items[0]
	must(t, p.save("slot"))
	for want, items := range [][]item{
		{{"sword", 6}, {"bow", 3}}, {{"shield", 0}, {"sword", 5}}, {{"shield", 0}, {"sword", 9}, {"sword", 5}}, {{}, {}, {}, {"sword", 7}},
	} {
		to := &armoury{items: items}
		if err := loadInto(t, c, nil, to); err != nil || to.held != &items[want] {
			t.Errorf("among %v, got %v, %v", items, to.held, err)
		}
	}
	to := &armoury{items: []item{{"shield", 0}, {"blade", 5}}}
	refused(t, loadInto(t, c, nil, to), `{"armoury.items[0]": "its new name"}`)
	c.Names = map[string]any{"blade": &to.items[1]}
	if must(t, loadInto(t, c, engine.SaveChanges{{"armoury.items[0]": "blade"}}, to)); to.held != &to.items[1] {
		t.Errorf("got %v", to.held)
	}
}

var sword, shield = &item{"sword", 5}, &item{"shield", 0}

func TestAPackagesVariableThatHasANameIsItselfAfterALoad(t *testing.T) {
	c, from := engine.Config{SaveFolder: t.TempDir(), Names: map[string]any{"sword": sword}}, boxOf([]any{shield}, &item{})
	p := launch(t, c, from)
	p.step(func(*engine.Tick) { from.v = []any{sword} })
	must(t, p.save("slot"))
	to := boxOf([]any{shield})
	if must(t, loadInto(t, c, nil, to)); to.v[0] != any(sword) || *shield != (item{"shield", 0}) {
		t.Errorf("got %v, and the shield is %v", to.v[0], shield)
	}
	c.Names = map[string]any{"blade": sword}
	refused(t, loadInto(t, c, nil, to), `{"sword": "its new name"}`)
	must(t, loadInto(t, c, engine.SaveChanges{{"sword": "blade"}}, to))
}

func TestALoadDoesNotWriteOverAConstantThatStartHasChosen(t *testing.T) {
	to := boxOf(shield)
	if must(t, loadInto(t, saveOf(t, none, boxOf(sword)), nil, to)); *to.v != *sword || *shield != (item{"shield", 0}) {
		t.Errorf("got %v, and the shield is %v", to.v, shield)
	}
}

func easeIn(x float32) float32  { return x * x }
func easeOut(x float32) float32 { return x * (2 - x) }

func TestAFunctionThatHasANameIsState(t *testing.T) {
	type easing func(float32) float32
	type tween struct {
		first, second easing
		boxed         any
	}
	c := engine.Config{SaveFolder: t.TempDir(), Names: map[string]any{"in": easeIn, "out": easeOut}}
	from, hashes := boxOf(tween{}), map[uint64]bool{}
	p := launch(t, c, from)
	for _, v := range []tween{{}, {first: easeIn}, {second: easeIn}, {easeOut, easeIn, easing(easeOut)}} {
		p.step(func(*engine.Tick) { from.v = v })
		hashes[p.Loop.Hash()] = true
	}
	must(t, p.save("slot"))
	to := boxOf(tween{})
	must(t, loadInto(t, c, nil, to))
	if len(hashes) != 4 || to.v.first(0.5) != 0.75 || to.v.second(0.5) != 0.25 || to.v.boxed.(easing)(0.5) != 0.75 {
		t.Errorf("there are %d hashes, and the tween is %v", len(hashes), to.v)
	}
	p.step(func(*engine.Tick) { from.v.first = func(x float32) float32 { return x * float32(len(hashes)) } })
	refused(t, p.save("slot"), "v.first", "Config.Names", "In place of a closure")
}

type hud struct{ score int }

func (h *hud) add(points int) { h.score += points }

type arcade struct {
	huds []*hud
	bus  []func(int) `state:"-"`
}

// An onlooker has no state, and points at another system's.
type onlooker struct {
	hud    *hud
	scores map[string]int
}

func (*onlooker) Update(*engine.Update) {}

func TestWhatStartWiredUpLeadsToTheLoadedState(t *testing.T) {
	newGame := func() (*box[arcade], *onlooker) {
		looker := &onlooker{}
		return &box[arcade]{start: func(a *arcade, _ *engine.Tick) {
			a.huds = []*hud{{}}
			a.bus, looker.hud = append(a.bus, a.huds[0].add), a.huds[0]
		}}, looker
	}
	for _, points := range []int{0, 40} {
		c := engine.Config{SaveFolder: t.TempDir()}
		from, looker := newGame()
		p := launch(t, c, from, looker)
		p.step(func(*engine.Tick) { from.v.bus[0](points) })
		must(t, p.save("slot"))
		to, looker := newGame()
		must(t, p.load("slot", to, looker))
		if to.v.bus[0](2); to.v.huds[0].score != points+2 || looker.hud != to.v.huds[0] || len(p.warnings) > 0 {
			t.Errorf("the score is %d, with the warnings %v", to.v.huds[0].score, p.warnings)
		}
	}
}

func TestAMapThatStartMadeIsFilledInPlace(t *testing.T) {
	c, from, to := engine.Config{SaveFolder: t.TempDir()}, map[string]int{}, map[string]int{}
	p := launch(t, c, boxOf(from), &onlooker{scores: from})
	from["best"] = 7
	must(t, p.save("slot"))
	refusing := &box[map[string]int]{v: to, mend: func(*map[string]int, int) error { return errors.New("no") }}
	if refused(t, loadInto(t, c, nil, refusing, &onlooker{}), "no"); len(to) > 0 {
		t.Errorf("the refused load has left %v", to)
	}
	game := &box[map[string]int]{v: to}
	must(t, p.load("slot", game, &onlooker{scores: to}))
	if game.v["best"]++; to["best"] != 8 || len(p.warnings) > 0 {
		t.Errorf("the onlooker sees %v, with the warnings %v", to, p.warnings)
	}
}

func TestWhatAGlobalSystemWiredUpLeadsToTheLoadedState(t *testing.T) {
	game := &box[arcade]{start: func(a *arcade, _ *engine.Tick) {
		a.huds = []*hud{{}}
		a.bus = append(a.bus, a.huds[0].add)
	}}
	p := launch(t, engine.Config{Global: []engine.System{game}})
	must(t, p.save("slot"))
	game.v.bus[0](40)
	must(t, p.load("slot", &sign{}))
	if game.v.bus[0](2); game.v.huds[0].score != 2 {
		t.Errorf("the score is %d", game.v.huds[0].score)
	}
}

func TestALoadWarnsOfAFieldThatItLeavesBehind(t *testing.T) {
	newGame := func() []engine.System {
		scores := map[string]int{"best": 0} // It could be a package's constant, so a load must not write to it.
		return []engine.System{boxOf(scores), &onlooker{scores: scores}}
	}
	p := launch(t, saveOf(t, none, newGame()...))
	must(t, p.load("slot", newGame()...))
	if !strings.Contains(fmt.Sprint(p.warnings), `"onlooker": its field scores points at`) {
		t.Errorf("the warnings are %v", p.warnings)
	}
}

func TestALoadWarnsOfASubscriberThatItLeavesBehind(t *testing.T) {
	type arcade struct {
		huds []hud
		bus  map[string][]func(int) `state:"-"`
	}
	newGame := func() engine.System {
		huds := []hud{{}}
		return boxOf(arcade{huds, map[string][]func(int){"score": {func(int) {}, huds[0].add}}})
	}
	p := launch(t, saveOf(t, none, newGame()))
	if must(t, p.load("slot", newGame())); len(p.warnings) != 1 || !strings.Contains(p.warnings[0].Error(), "v.bus[score][1] points at") {
		t.Errorf("the warnings are %v", p.warnings)
	}
}

// A tally has what cannot be copied, and marshals itself.
type tally struct {
	lock   sync.Mutex
	counts []uint32
	notify func()
}

func (c *tally) MarshalBinary() ([]byte, error) {
	c.lock.Lock()
	defer c.lock.Unlock()
	return binary.Append(nil, binary.LittleEndian, c.counts)
}

func (c *tally) UnmarshalBinary(data []byte) error {
	c.counts = make([]uint32, len(data)/4)
	_, err := binary.Decode(data, binary.LittleEndian, c.counts)
	return err
}

func TestTypesOfTheStandardLibraryAndThoseThatMarshalThemselvesComeBackWhole(t *testing.T) {
	type stamped struct {
		time.Time // Its methods must not stand for the whole.
		note      string
	}
	type all struct {
		when    time.Time
		times   []time.Time
		stamped stamped
		boxed   any
		address netip.AddrPort
		big     *big.Int
		dice    *rand.Rand
		tallies []*tally
	}
	auckland, err := time.LoadLocation("Pacific/Auckland")
	must(t, err)
	when := time.Date(2026, 1, 1, 6, 0, 0, 5, auckland)
	from := boxOf(all{
		when, []time.Time{{}, when.UTC(), when.In(time.FixedZone("ship", -3600))}, stamped{when, "dawn"}, when,
		netip.MustParseAddrPort("[fe80::1%eth0]:7"), big.NewInt(-1 << 62), rand.New(rand.NewSource(3)), []*tally{{counts: []uint32{1, 2}, notify: func() {}}},
	})
	to := boxOf(all{})
	p := launch(t, none, from)
	var snapshot *engine.Snapshot
	p.step(func(t *engine.Tick) { snapshot = t.Snapshot() })
	p.step(func(t *engine.Tick) { from.v.tallies[0].counts[0] = 9; t.Restore(snapshot) })
	must(t, p.save("slot"))
	want := p.Loop.Hash()
	must(t, p.load("slot", to))
	show := func(v all) string {
		return fmt.Sprint(v.when, v.when.AddDate(0, 6, 0), v.times, v.stamped.Time, v.stamped.note, v.boxed, v.big, v.dice.Int(), v.tallies[0].counts)
	}
	if got := p.Loop.Hash(); got != want || to.v.address != from.v.address || to.v.tallies[0].counts[0] != 1 {
		t.Errorf("the hash is %x, and was %x; got %v", got, want, to.v)
	}
	if got, want := show(to.v), show(from.v); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTimesThatWereEqualAreEqualAfterALoad(t *testing.T) {
	type calendar struct {
		today  time.Time
		events map[time.Time]string
	}
	home, err := time.LoadLocation("Europe/Lisbon")
	must(t, err)
	atSea, atHome := time.Date(2026, 3, 1, 0, 0, 0, 0, time.FixedZone("ship", 1800)), time.Date(2026, 7, 1, 0, 0, 0, 0, home)
	c := saveOf(t, engine.Config{Names: map[string]any{"home": home}}, boxOf(calendar{atSea, map[time.Time]string{atSea: "storm", atHome: "fair"}}))
	to := boxOf(calendar{})
	if must(t, loadInto(t, c, nil, to)); to.v.events[to.v.today] != "storm" || to.v.events[atHome] != "fair" {
		t.Errorf("%v or %v is not in %v", to.v.today, atHome, to.v.events)
	}
}

//go:embed doc.go
var embedded embed.FS

func TestReadOnlyMemoryInTheStateIsNeverWritten(t *testing.T) {
	type world struct {
		files      embed.FS
		components map[reflect.Type]int
	}
	newWorld := func() *box[world] { return boxOf(world{embedded, map[reflect.Type]int{}}, item{}, []int{}) }
	c, from, to := engine.Config{SaveFolder: t.TempDir()}, newWorld(), newWorld()
	p := launch(t, c, from)
	var snapshot *engine.Snapshot
	p.step(func(t *engine.Tick) {
		from.v.components[reflect.TypeFor[item]()], from.v.components[reflect.TypeFor[[]int]()], snapshot = 1, 2, t.Snapshot()
	})
	p.step(func(t *engine.Tick) { from.v = world{}; t.Restore(snapshot) })
	must(t, p.save("slot"))
	must(t, loadInto(t, c, nil, to))
	if _, err := to.v.files.ReadFile("doc.go"); err != nil || len(to.v.components) != 2 || to.v.components[reflect.TypeFor[item]()] != 1 {
		t.Errorf("got %v, %v", to.v.components, err)
	}
	c.SyncTest = 2
	launch(t, c, to).Run(5)
}

func TestOnlyAMarkerMakesAResource(t *testing.T) {
	type atlas struct {
		_     struct{} `state:"resource"`
		drawn int
	}
	type both struct {
		bag   *player.Bag
		atlas *atlas
	}
	game := boxOf(both{&player.Bag{}, &atlas{}})
	p := launch(t, none, game)
	var snapshot *engine.Snapshot
	p.step(func(t *engine.Tick) { snapshot = t.Snapshot() })
	p.step(func(t *engine.Tick) { game.v.bag.Add(1); game.v.atlas.drawn++; t.Restore(snapshot) })
	if game.v.bag.Len() != 0 || game.v.atlas.drawn != 1 {
		t.Errorf("the bag has %d items, and the atlas is %+v", game.v.bag.Len(), game.v.atlas)
	}
}
