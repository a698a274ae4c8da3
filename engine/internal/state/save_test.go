package state_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/isotick/isotick/engine/internal/state"
	"github.com/isotick/isotick/render"
)

// holder describes a system, whose state is all of it unless variables are given.
func holder(t testing.TB, w *state.Walker, system any, variables ...any) state.Holder {
	t.Helper()
	if variables == nil {
		variables = []any{system}
	}
	h := state.Holder{Name: "test", System: system, Roots: rootsOf(t, w, variables...)}
	for i := range h.Roots {
		h.Roots[i].System = h.Name
	}
	for i := range h.Roots[1:] {
		h.Roots[1+i].Name = string(rune('a' + i))
	}
	h.Origins = w.OriginsOf(h, false)
	h.Types = []reflect.Type{reflect.TypeFor[*hunter](), reflect.TypeFor[sleeper]()}
	return h
}

func tryEncode(w *state.Walker, holders ...state.Holder) ([]byte, error) {
	c := &state.Copy{Limit: state.MaxMemory}
	var roots []state.Root
	for _, h := range holders {
		roots = append(roots, h.Roots...)
	}
	if err := w.Capture(c, roots); err != nil {
		return nil, err
	}
	return w.Draft(holders, false, c).Encode(1 << 20)
}

func encode(t testing.TB, w *state.Walker, holders ...state.Holder) []byte {
	t.Helper()
	data, err := tryEncode(w, holders...)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decode(w *state.Walker, data []byte, holders []state.Holder, changes ...map[string]string) error {
	loader := state.Loader{Walker: w, Changes: changes}
	if err := loader.Decode(data, holders); err != nil {
		return errors.Join(err, loader.Undo())
	}
	return nil
}

// transfer saves one system, and loads it into another, as a new process would.
func transfer(t *testing.T, from, to any, changes ...map[string]string) error {
	t.Helper()
	var first, second state.Walker
	return decode(&second, encode(t, &first, holder(t, &first, from)), []state.Holder{holder(t, &second, to)}, changes...)
}

func mustTransfer(t *testing.T, from, to any, changes ...map[string]string) {
	t.Helper()
	if err := transfer(t, from, to, changes...); err != nil {
		t.Fatal(err)
	}
}

func TestDecodingAnySaveAndRunningOnGivesTheUnbrokenRun(t *testing.T) {
	const steps = 90
	for seed := range uint64(8) {
		var w state.Walker
		game := newWorld(seed)
		h := holder(t, &w, game)
		var saves [][]byte
		var hashes []uint64
		for range steps {
			saves, hashes = append(saves, encode(t, &w, h)), append(hashes, hashOf(t, &w, h.Roots))
			game.step()
		}
		for from := 0; from < steps; from += 4 {
			loaded := newWorld(99)
			for range from % 3 * 10 {
				loaded.step()
			}
			h := holder(t, &w, loaded)
			if err := decode(&w, saves[from], []state.Holder{h}); err != nil {
				t.Fatalf("seed %d, step %d: %v", seed, from, err)
			}
			for i := from; i < min(from+20, steps); i++ {
				if hashOf(t, &w, h.Roots) != hashes[i] {
					t.Fatalf("seed %d: from step %d, step %d differs", seed, from, i)
				}
				loaded.step()
			}
		}
	}
}

func TestOverlappingMemoryOverlapsAgain(t *testing.T) {
	type sharing struct {
		health      *int // into all, and read before it
		boxed       any
		left, right []int
		all         []unit
		empty       []int
		numbers     [3]complex64
	}
	line := []int{1, 2, 3, 4, 5}
	from := &sharing{left: line[:3:3], right: line[2:], all: make([]unit, 2, 9), empty: []int{}}
	from.health, from.boxed = &from.all[1].health, &from.all[1].health
	from.numbers[1] = complex(float32(math.Inf(-1)), 2)
	to := &sharing{}
	mustTransfer(t, from, to)
	if !reflect.DeepEqual(from, to) || to.health != &to.all[1].health || to.boxed != to.health || &to.left[2] != &to.right[0] || cap(to.all) != 9 || cap(to.left) != 3 {
		t.Errorf("got %+v", to)
	}
	lost := &struct{ health *int }{}
	*from.health = 7
	if mustTransfer(t, from, lost, map[string]string{"test.boxed": "", "test.left": "", "test.right": "", "test.all": "", "test.empty": "", "test.numbers": ""}); *lost.health != 7 {
		t.Errorf("with the slice that it pointed into gone, the health is %d", *lost.health)
	}
}

func TestAGamesOwnRandomSourceGoesOn(t *testing.T) {
	type dice struct{ first, second *rand.Rand }
	from, to := &dice{rand.New(rand.NewPCG(1, 2)), rand.New(rand.NewChaCha8([32]byte{3}))}, &dice{}
	from.second.Uint64()
	mustTransfer(t, from, to)
	if from.first.Uint64() != to.first.Uint64() || from.second.Uint64() != to.second.Uint64() {
		t.Error("the numbers differ")
	}
}

func TestFieldsMayComeAndGo(t *testing.T) {
	type oldInner struct{ kept, lost int }
	type newInner struct {
		gained, kept int
		cache        string `state:"-"`
	}
	from := &struct {
		lost   map[string][]*unit
		narrow int8
		whole  float32
		inner  *oldInner
		list   []oldInner
		ring   [3]int
	}{map[string][]*unit{"a": {{mind: sleeper{}}}}, -3, 4, &oldInner{1, 2}, []oldInner{{5, 6}}, [3]int{7, 8, 9}}
	type later struct {
		ring   [4]int
		gained string
		list   []newInner
		inner  *newInner
		whole  uint8
		narrow float64
	}
	to := &later{gained: "default", inner: &newInner{gained: 10, cache: "made in Start"}}
	mustTransfer(t, from, to, map[string]string{"later.lost": "", "newInner.lost": ""})
	want := &later{[4]int{7, 8, 9}, "default", []newInner{{kept: 5}}, &newInner{10, 1, "made in Start"}, 4, -3}
	if !reflect.DeepEqual(to, want) {
		t.Errorf("got %+v", to)
	}
}

func TestAFieldOfAnotherTypeIsNamedAndNothingChanges(t *testing.T) {
	type player struct {
		name  string
		items []int
		gold  uint8
	}
	type richer struct {
		name  string
		items []int
		gold  int
	}
	for want, from := range map[string]any{
		"300":      &richer{"new", []int{2, 3}, 300},
		"-1":       &struct{ gold float32 }{-1},
		"0.5":      &struct{ gold float64 }{0.5},
		"a string": &struct{ gold string }{"x"},
		"a slice":  &struct{ gold []int }{[]int{1}},
	} {
		to := &player{"old", []int{1}, 2}
		err := transfer(t, from, to)
		if err == nil || !strings.Contains(err.Error(), "player.gold: the save has "+want+" there") {
			t.Errorf("%s: got %v", want, err)
		}
		if !reflect.DeepEqual(to, &player{"old", []int{1}, 2}) {
			t.Errorf("%s: the player is now %+v", want, to)
		}
	}
}

type breed struct{ Speed int }

type monster struct {
	breed  *breed `state:"ref"`
	sprite render.Sprite
}

type zoo struct {
	current, idle, run *render.Texture // all of them state
	monsters           []monster
	skins              map[string]*render.Texture `state:"-"`
	breeds             []breed                    `state:"-"`
}

func newZoo(t *testing.T) *zoo {
	z := &zoo{idle: newTexture(t), run: newTexture(t), breeds: make([]breed, 3)}
	z.current, z.skins = z.idle, map[string]*render.Texture{"red": newTexture(t), "blue": newTexture(t)}
	return z
}

func TestResourcesAreFoundWhereTheNewSystemHoldsThem(t *testing.T) {
	from, to := newZoo(t), newZoo(t)
	var first, second state.Walker
	saved := holder(t, &first, from)
	from.current = from.run
	from.monsters = []monster{{&from.breeds[2], render.Sprite{Texture: from.skins["blue"]}}, {nil, render.Sprite{Texture: from.idle}}}
	idle, run, data := to.idle, to.run, encode(t, &first, saved)
	if err := decode(&second, data, []state.Holder{holder(t, &second, to)}); err != nil {
		t.Fatal(err)
	}
	if to.current != run || to.idle != idle || to.run != run {
		t.Error("the textures in the state are mixed up")
	}
	if m := to.monsters; m[0].breed != &to.breeds[2] || m[0].sprite.Texture != to.skins["blue"] || m[1].sprite.Texture != idle {
		t.Errorf("got %+v", m)
	}
	to = newZoo(t)
	delete(to.skins, "blue")
	if err := decode(&second, data, []state.Holder{holder(t, &second, to)}); err == nil || !strings.Contains(err.Error(), "skins[blue], where there is now nothing") {
		t.Errorf("got %v", err)
	}
}

func TestAFieldOnTheWayToAResourceMayBeRenamedInAStructWithNoName(t *testing.T) {
	var first, second state.Walker
	var data []byte
	{
		type gallery struct {
			art   *struct{ icon *render.Texture } `state:"-"`
			shown *render.Texture
		}
		from := &gallery{art: &struct{ icon *render.Texture }{newTexture(t)}}
		saved := holder(t, &first, from)
		from.shown = from.art.icon
		data = encode(t, &first, saved)
	}
	type gallery struct {
		art   *struct{ badge *render.Texture } `state:"-"`
		shown *render.Texture
	}
	to := &gallery{art: &struct{ badge *render.Texture }{newTexture(t)}}
	err := decode(&second, data, []state.Holder{holder(t, &second, to)}, map[string]string{"gallery.art.icon": "badge"})
	if err != nil || to.shown != to.art.badge {
		t.Errorf("got %p for %p, with the error %v", to.shown, to.art.badge, err)
	}
}

func TestAListThatStartHasMadeShorterStillLoads(t *testing.T) {
	type node struct{ next *node }
	from, to := &node{}, &node{}
	for range 100 {
		from = &node{from}
	}
	if mustTransfer(t, from, to); !reflect.DeepEqual(from, to) {
		t.Error("the list has another length")
	}
}

func TestSystemsPointAtEachOther(t *testing.T) {
	type follower struct {
		leader  *unit
		someone any
		health  *int
		name    *string // not in the leader's roots
	}
	var w state.Walker
	systems := func(f *follower, u *unit) []state.Holder {
		return []state.Holder{holder(t, &w, f), holder(t, &w, u, &u.alive, &u.health)}
	}
	leader := &unit{health: 4, name: "first"}
	data := encode(t, &w, systems(&follower{leader, leader, &leader.health, &leader.name}, leader)...)
	f, u := &follower{}, &unit{}
	if err := decode(&w, data, systems(f, u)); err != nil {
		t.Fatal(err)
	}
	if *f != (follower{u, u, &u.health, &u.name}) || u.health != 4 || u.name != "first" {
		t.Errorf("got %+v and %+v", f, u)
	}
}

func TestWhatALoadCouldNotMakeIsRefusedWhenSaved(t *testing.T) {
	type stranger struct{ n int }
	type nest struct{ all *[2]nest }
	unheld, nested := newZoo(t), &[2]nest{}
	nested[1].all = nested
	for want, system := range map[string]any{
		"note: it holds a stranger, which a load could not make": &world{note: stranger{1}},
		"monsters[0].sprite.Texture: it refers to a *Texture":    unheld,
		`all: it leads to memory that holds system "test"`:       &nested[1],
		"the state takes more than the limit":                    &struct{ text string }{strings.Repeat("x", 1<<20)},
		"spare capacity take more than the limit of 256 MiB":     &struct{ room []byte }{make([]byte, 0, state.MaxMemory+1)},
		"state field f: it holds a function that has no name":    &struct{ f func() }{func() {}},
	} {
		var w state.Walker
		h := holder(t, &w, system)
		unheld.monsters = []monster{{sprite: render.Sprite{Texture: newTexture(t)}}}
		if _, err := tryEncode(&w, h); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %s", err, want)
		}
	}
}

// A checksum keeps damage from the decoder, but a save can also be made to pass one.
func FuzzDecode(f *testing.F) {
	var w state.Walker
	texture := newTexture(f)
	systems := func(t testing.TB, game *world, z *zoo) []state.Holder {
		z.skins, z.breeds = map[string]*render.Texture{"red": texture}, make([]breed, 2)
		root, err := state.NewEncodedRoot("library", &library{})
		if err != nil {
			t.Fatal(err)
		}
		all := []state.Holder{holder(t, &w, game), holder(t, &w, z)}
		all[1].Roots = append(all[1].Roots, root)
		return all
	}
	for seed := range uint64(4) {
		game, z := newWorld(seed), &zoo{current: texture}
		for range 5 + 10*seed {
			game.step()
		}
		all := systems(f, game, z)
		z.monsters = []monster{{breed: &z.breeds[1]}}
		f.Add(encode(f, &w, all...))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		all := systems(t, newWorld(1), &zoo{})
		roots := append(all[0].Roots, all[1].Roots...)
		before := hashOf(t, &w, roots)
		err := decode(&w, data, all)
		if after := hashOf(t, &w, roots); err != nil && after != before {
			t.Errorf("the state changed, despite the error: %v", err)
		}
	})
}
