package state_test

import (
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine/internal/state"
	"github.com/isotick/isotick/render"
)

type unit struct {
	alive  bool // followed by padding
	health int
	name   string
	pos    render.Smooth[mgl32.Vec2]
	target *unit
	mind   mind
}

type mind interface{ think() int }

type hunter struct{ anger int }

func (h *hunter) think() int { h.anger++; return h.anger }

type sleeper struct {
	dreams []int
	of     *unit
}

func (s sleeper) think() int { return len(s.dreams) }

// A world has every shape of data, and changes all of it at random.
type world struct {
	random  rand.PCG
	units   []*unit
	pool    []unit
	chosen  *unit   // in pool
	health  *int    // in a unit
	window  []int16 // in history
	history [8]int16
	byName  map[string]*unit
	grudges map[*unit]int
	marks   map[image.Point]struct{}
	note    any
}

func newWorld(seed uint64) *world {
	return &world{
		random: *rand.NewPCG(seed, 1), pool: make([]unit, 4),
		byName: map[string]*unit{}, grudges: map[*unit]int{}, marks: map[image.Point]struct{}{},
	}
}

func (w *world) step() {
	r := rand.New(&w.random)
	if len(w.units) < 2 || r.IntN(3) == 0 {
		u := &unit{alive: true, name: fmt.Sprint("unit", r.IntN(20)), mind: &hunter{}}
		w.units, w.byName[u.name] = append(w.units, u), u
	}
	u, other := w.units[r.IntN(len(w.units))], w.units[r.IntN(len(w.units))]
	u.health += u.mind.think()
	u.pos.Set(1, mgl32.Vec2{r.Float32(), 1})
	switch r.IntN(10) {
	case 0:
		u.target = other
	case 1:
		w.units = slices.DeleteFunc(w.units, func(v *unit) bool { return v == u })
		delete(w.byName, u.name)
	case 2:
		w.chosen, w.health = &w.pool[r.IntN(len(w.pool))], &u.health
	case 3:
		w.grudges[u]++
	case 4:
		u.mind = sleeper{make([]int, r.IntN(3)), other}
	case 5:
		u.mind = other.mind
	case 6:
		w.marks[image.Pt(r.IntN(3), r.IntN(3))] = struct{}{}
		delete(w.marks, image.Pt(r.IntN(3), r.IntN(3)))
	case 7:
		w.window = w.history[r.IntN(4):][:1+r.IntN(4)]
	case 8:
		w.note = []any{r.Int32(), "text", other, nil, w.byName}[r.IntN(5)]
	}
	if w.chosen != nil {
		w.chosen.health++
		*w.health += w.pool[0].health
	}
	for i := range w.window {
		w.window[i] += w.history[3] + 1
	}
}

func rootsOf(t testing.TB, w *state.Walker, pointers ...any) (roots []state.Root) {
	t.Helper()
	for _, p := range pointers {
		r, err := w.NewRoot("", p)
		if err != nil {
			t.Fatal(err)
		}
		roots = append(roots, r)
	}
	return roots
}

func hashOf(t testing.TB, w *state.Walker, roots []state.Root) uint64 {
	t.Helper()
	sum, err := w.Hash(roots)
	if err != nil {
		t.Fatal(err)
	}
	return sum
}

func capture(t testing.TB, w *state.Walker, roots []state.Root) *state.Copy {
	t.Helper()
	c := &state.Copy{}
	if err := w.Capture(c, roots); err != nil {
		t.Fatal(err)
	}
	return c
}

func restore(t testing.TB, c *state.Copy) {
	t.Helper()
	if err := c.Restore(); err != nil {
		t.Fatal(err)
	}
}
