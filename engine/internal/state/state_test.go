package state_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine/internal/state"
	"github.com/isotick/isotick/render"
)

func TestRestoringAnyCopyAndRunningOnGivesTheUnbrokenRun(t *testing.T) {
	const steps = 60
	for seed := range uint64(12) {
		var w state.Walker
		game := newWorld(seed)
		roots := rootsOf(t, &w, game)
		var copies []*state.Copy
		var hashes []uint64
		for range steps {
			copies, hashes = append(copies, capture(t, &w, roots)), append(hashes, hashOf(t, &w, roots))
			game.step()
		}
		if len(slices.Compact(slices.Clone(hashes))) != steps {
			t.Fatalf("seed %d: a step left the hash as it was", seed)
		}
		for n, from := range rand.New(rand.NewPCG(seed, 2)).Perm(steps) {
			if n%30 == 1 {
				runtime.GC()
			}
			restore(t, copies[from])
			if d, _ := w.Diff(copies[n], roots); (d == nil) != (n == from) || d != nil && d.Was == d.Is {
				t.Fatalf("seed %d: steps %d and %d differ in %v", seed, n, from, d)
			}
			for i := from; i < min(from+8, steps); i++ {
				if d, err := w.Diff(copies[i], roots); d != nil || err != nil || hashOf(t, &w, roots) != hashes[i] {
					t.Fatalf("seed %d: from step %d, step %d differs: %v, %v", seed, from, i, d, err)
				}
				game.step()
			}
		}
		plain := newWorld(seed)
		for range steps - 1 {
			plain.step()
		}
		restore(t, copies[steps-1])
		if !reflect.DeepEqual(game.units, plain.units) || !reflect.DeepEqual(game.pool, plain.pool) || game.history != plain.history {
			t.Fatalf("seed %d: the restored world is not the one that an unbroken run gives", seed)
		}
	}
}

// Recordings store these sums, on every processor.
func TestTheHashIsFrozen(t *testing.T) {
	var w state.Walker
	game := newWorld(1)
	for range 200 {
		game.step()
	}
	if sum := hashOf(t, &w, rootsOf(t, &w, game)); sum != 0x668fc1f9525ba25b {
		t.Errorf("the hash is %#x", sum)
	}
}

func TestTheHashSeesLengthsAndNotPaddingOrCapacity(t *testing.T) {
	var w state.Walker
	hash := func(p any) uint64 { return hashOf(t, &w, rootsOf(t, &w, p)) }
	if hash(&[2][]int{{1}, {2, 3}}) == hash(&[2][]int{{1, 2}, {3}}) || hash(&[2]string{"a", "bc"}) == hash(&[2]string{"ab", "c"}) {
		t.Error("moving an element from one list to the next is not seen")
	}
	roomy, tight := append(make([]int, 0, 9), 1), []int{1}
	if hash(&roomy) != hash(&tight) {
		t.Error("capacity is seen")
	}
	dirty := &unit{}
	*(*byte)(unsafe.Add(unsafe.Pointer(dirty), 1)) = 0xff
	if hash(dirty) != hash(&unit{}) {
		t.Error("padding is seen")
	}
}

func TestDiffNamesTheField(t *testing.T) {
	for want, change := range map[string]func(*world){
		"units[1].health was 0, and is 7":                                      func(w *world) { w.units[1].health = 7 },
		"units[1].pos.SmoothState.to[1] was NaN, and is 2":                     func(w *world) { w.units[1].pos.Shift(mgl32.Vec2{}); setY(w.units[1], 2) },
		`units[0].name was "a", and is "b"`:                                    func(w *world) { w.units[0].name = "b" },
		"units was of length 2, and is of length 1":                            func(w *world) { w.units = w.units[:1] },
		"units[0].target was nil, and is the same as units[1]":                 func(w *world) { w.units[0].target = w.units[1] },
		"units[0].mind.anger was 0, and is 1":                                  func(w *world) { w.units[0].mind.think() },
		"units[0].mind was a *hunter (a *hunter of its own), and is a sleeper": func(w *world) { w.units[0].mind = sleeper{} },
		`byName["c"].alive was false, and is true`:                             func(w *world) { w.byName["c"].alive = true },
		"marks was of length 0, and is of length 1":                            func(w *world) { w.marks[image.Point{}] = struct{}{} },
		"history[5] was 0, and is -1":                                          func(w *world) { w.history[5]-- },
		"note was 1, and is 2":                                                 func(w *world) { w.note = 2 },
		"grudges was a map with the sum":                                       func(w *world) { w.grudges[w.units[0]], w.grudges[w.units[1]] = 2, 1 },
	} {
		var w state.Walker
		game := newWorld(1)
		game.units, game.note = []*unit{{name: "a", mind: &hunter{}}, {}}, 1
		game.byName["c"], game.byName["d"] = &unit{}, &unit{}
		game.grudges[game.units[0]], game.grudges[game.units[1]] = 1, 2
		setY(game.units[1], float32(math.NaN()))
		roots := rootsOf(t, &w, game)
		before := capture(t, &w, roots)
		change(game)
		if d, err := w.Diff(before, roots); err != nil || d == nil || !strings.HasPrefix(d.String(), want) {
			t.Errorf("got %v, %v; want %s", d, err, want)
		}
		restore(t, before)
		if d, err := w.Diff(before, roots); d != nil || err != nil {
			t.Errorf("%s: after a restore: %v, %v", want, d, err)
		}
	}
}

func setY(u *unit, y float32) {
	u.pos.Teleport(0, mgl32.Vec2{})
	u.pos.Set(1, mgl32.Vec2{0, y})
}

func TestWhatCannotBeHandledIsNamed(t *testing.T) {
	type locked struct{ Mu sync.Mutex }
	type option struct{ choose func() }
	type partial struct {
		cache int `state:"-"`
	}
	for want, pointer := range map[string]any{
		"got a int, and not a pointer":                      1,
		"got a nil *int":                                    (*int)(nil),
		"x[].Mu: a sync.Mutex cannot":                       &[]locked{},
		"x[0].Mu: a sync.Mutex cannot":                      &[]*locked{{}},
		"x[1].choose: it holds a function that has no name": &[]option{{}, {func() {}}},
		`x["k"]: a chan int cannot`:                         &map[string]any{"k": make(chan int)},
		"x.p: a unsafe.Pointer cannot":                      &struct{ p unsafe.Pointer }{unsafe.Pointer(t)},
		"x: a map's keys and values cannot":                 &map[int]partial{1: {cache: 1}},
		`x.n: its tag is state:"skip", which`: &struct {
			n int `state:"skip"`
		}{},
	} {
		var w state.Walker
		root, err := w.NewRoot("x", pointer)
		hashErr := err
		if err == nil {
			err = w.Capture(&state.Copy{}, []state.Root{root})
			_, hashErr = w.Hash([]state.Root{root})
		}
		if err == nil || hashErr == nil || !strings.Contains(err.Error(), want) || err.Error() != hashErr.Error() {
			t.Errorf("got %v and %v; want %s", err, hashErr, want)
		}
	}
}

func newTexture(t testing.TB) *render.Texture {
	texture, err := render.NewTexture(image.NewRGBA(image.Rect(0, 0, 1, 1)), render.TextureOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return texture
}

func TestReferencesAndFieldsLeftOut(t *testing.T) {
	type slot struct {
		n     int
		drawn *int `state:"-"`
	}
	type system struct {
		slots  [2]slot
		sprite *render.Sprite
		table  *[]int `state:"ref"`
		act    func() `state:"ref"`
		other  *unit
	}
	first, other, table, acted := newTexture(t), &unit{}, []int{1}, false
	s := &system{sprite: &render.Sprite{Texture: first}, table: &table, act: func() { acted = true }, other: other}
	var w state.Walker
	w.SetRunning(unsafe.Pointer(other), reflect.TypeOf(other), true)
	roots := rootsOf(t, &w, s)
	before, sum := capture(t, &w, roots), hashOf(t, &w, roots)

	s.slots[1].drawn, s.sprite.Texture, table[0], s.table, s.act, other.health = new(int), newTexture(t), 2, nil, nil, 3
	if d, _ := w.Diff(before, roots); d != nil || hashOf(t, &w, roots) != sum {
		t.Errorf("what is not state is seen: %v", d)
	}
	s.slots[1].n, s.other = 1, nil
	restore(t, before)
	s.act()
	if s.slots[1].n != 0 || s.sprite.Texture != first || s.table != &table || s.other != other || !acted {
		t.Errorf("not restored: %+v", s)
	}
	if s.slots[1].drawn == nil || table[0] != 2 || other.health != 3 {
		t.Error("what is not state was restored")
	}
}

// A library has what the walker refuses, and makes its own copy.
type library struct {
	mu    sync.Mutex
	count uint32
}

func (l *library) MarshalBinary() ([]byte, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return binary.LittleEndian.AppendUint32(nil, l.count), nil
}

func (l *library) UnmarshalBinary(data []byte) error {
	if len(data) != 4 {
		return errors.New("not four bytes")
	}
	l.count = binary.LittleEndian.Uint32(data)
	return nil
}

func TestALibrarySuppliesItsOwnCopy(t *testing.T) {
	var w state.Walker
	lib := &library{count: 1}
	root, err := state.NewEncodedRoot("lib", lib)
	if err != nil {
		t.Fatal(err)
	}
	roots := append(rootsOf(t, &w, new(byte)), root)
	before := capture(t, &w, roots)
	lib.count++
	if d, _ := w.Diff(before, roots); d == nil || d.Root != 1 || d.Path != "lib" {
		t.Errorf("the difference is %v", d)
	}
	if restore(t, before); lib.count != 1 {
		t.Errorf("the count is %d", lib.count)
	}
}

func TestALongListNeedsNoDeepStack(t *testing.T) {
	type node struct {
		next *node
		n    int
	}
	last := &node{}
	head := last
	for range 50_000 {
		head = &node{next: head}
	}
	var w state.Walker
	roots := rootsOf(t, &w, head)
	before := capture(t, &w, roots)
	last.n++
	if d, _ := w.Diff(before, roots); d == nil || len(d.Path) > 100 || !strings.HasSuffix(d.Path, ".next.n") {
		t.Errorf("the difference is %.200v", d)
	}
}

func TestChangesOutsideTheStateAreNamed(t *testing.T) {
	s := &struct {
		body   struct{ x, bounces int }
		units  []*unit
		leader *unit
		visits map[string]int
		done   func()
		shown  int `state:"-"`
	}{units: []*unit{{}}, visits: map[string]int{}, done: func() {}}
	s.leader = s.units[0]
	var w state.Walker
	roots := rootsOf(t, &w, &s.body.x, &s.units)
	holders, watch := []state.Holder{{System: s, Roots: roots}}, &state.Watch{}
	w.Changed(watch, holders)
	s.body.x, s.body.bounces, s.leader.health, s.visits["a"], s.shown = 1, 1, 1, 1, 1
	var changed []string
	for _, field := range w.Changed(watch, holders) {
		changed = append(changed, fmt.Sprint(field.Path, " ", field.Tagged))
	}
	if want := []string{"visits false", "shown true", "body.bounces false"}; !slices.Equal(changed, want) {
		t.Errorf("got %q, want %q", changed, want)
	}
}

func TestNothingIsAllocatedOnceWarm(t *testing.T) {
	var w state.Walker
	game := newWorld(3)
	for range 100 {
		game.step()
	}
	roots, c := rootsOf(t, &w, game), &state.Copy{}
	all := func() {
		_, err := w.Hash(roots)
		if err = errors.Join(err, w.Capture(c, roots), c.Restore()); err != nil {
			t.Fatal(err)
		}
	}
	all()
	if n := testing.AllocsPerRun(10, all); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// hashTogether returns the sums of some systems, and the length of the description that they are made from.
func hashTogether(t *testing.T, variables ...any) (sums []uint64, described int) {
	w := state.Walker{Ranks: true}
	sums, err := w.HashEach(nil, rootsOf(t, &w, variables...), slices.Repeat([]int{1}, len(variables)))
	if err != nil {
		t.Fatal(err)
	}
	return sums, w.Described()
}

type planner map[int]int

func (p planner) think() int { return len(p) }

func TestWhatSystemsShareIsHashedOnce(t *testing.T) {
	const count = 1000
	units, set := make([]*unit, count), map[*unit]bool{}
	for i := range units {
		units[i] = &unit{health: i, mind: planner{1: 1}}
		units[i].target, set[units[i]] = units[max(i-1, 0)], true
	}
	_, alone := hashTogether(t, &units)
	sharers := make([]any, count)
	for i := range sharers {
		sharers[i] = &struct{ world *[]*unit }{&units}
	}
	for name, systems := range map[string][]any{
		"a set after the owner": {&units, &set}, "a set before it": {&set, &units},
		"a set alone": {&set}, "pointers to one world": sharers, "one world as each one's root": slices.Repeat([]any{&units}, count),
	} {
		before, described := hashTogether(t, systems...)
		units[5].health++
		if after, _ := hashTogether(t, systems...); described > 3*alone || slices.Equal(before, after) {
			t.Errorf("%s: %d bytes were described, against %d, or a change was not seen", name, described, alone)
		}
	}
	delete(set, units[1])
	before, _ := hashTogether(t, &set, &units)
	set[units[1]] = true
	delete(set, units[2])
	if after, _ := hashTogether(t, &set, &units); before[0] == after[0] {
		t.Error("the set's sum does not say which units it has")
	}
}

func TestALongSetIsHashedByItsContentAlone(t *testing.T) {
	newSet := func(seed uint64) (units []*unit, set map[*unit]bool) {
		set = map[*unit]bool{}
		for i := range 100 {
			units = append(units, &unit{health: min(i, 60)}) // The last 40 look alike from near by.
		}
		for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(units)) {
			units[i].target, set[units[i]] = units[i*7%len(units)], true
		}
		return units, set
	}
	w := state.Walker{Ranks: true}
	_, first := newSet(0)
	want := hashOf(t, &w, rootsOf(t, &w, &first))
	if want != 0xa6addd8117241264 {
		t.Errorf("the hash is frozen, and is now %#x", want)
	}
	for i := range 100 {
		units, set := newSet(uint64(i))
		same := hashOf(t, &w, rootsOf(t, &w, &set))
		if units[i].target = units[(i*7%100+1)%60]; same != want || hashOf(t, &w, rootsOf(t, &w, &set)) == want {
			t.Errorf("the order has changed the sum (%v), or unit %d's new target has not", same != want, i)
		}
	}
}

func TestSystemsThatShareNothingHashAsEachWouldAlone(t *testing.T) {
	w := state.Walker{Ranks: true}
	worlds := []any{newWorld(1), newWorld(2), newWorld(3)}
	for _, game := range worlds {
		for range 80 {
			game.(*world).step()
		}
	}
	sums, _ := hashTogether(t, worlds...)
	for i, game := range worlds {
		if alone := hashOf(t, &w, rootsOf(t, &w, game)); sums[i] != alone {
			t.Errorf("world %d has the sum %x, and alone %x", i, sums[i], alone)
		}
	}
}
