package savetest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/isotick/isotick/engine"
)

// A field is one of a made-up game's. Its id stays the same, whatever becomes of it.
type field struct {
	id     int
	name   string
	shape  shape
	fields []*field
	parent *field
}

type shape int

const (
	number shape = iota
	text
	inline
	embeddedStruct
	pointer // This and the rest lead to structs of their own.
	slice
	table
)

// A designer makes up the types of a game, and changes them.
type designer struct {
	*rand.Rand
	ids int
}

func (d *designer) newName() string { d.ids++; return "N" + strconv.Itoa(d.ids) }

func (d *designer) add(to *field, depth int) {
	f := &field{name: d.newName(), id: d.ids, shape: shape(d.IntN(min(2+5*depth, 7))), parent: to}
	// Some fields have a name that those of other structs have too.
	if common := string(rune('A' + d.IntN(3))); f.shape < inline && d.IntN(2) == 0 && !to.has(common) {
		f.name = common
	}
	for n := 1 + d.IntN(3); f.shape >= inline && n > 0; n-- {
		d.add(f, depth-1)
	}
	to.fields = append(to.fields, f)
}

func (f *field) has(name string) bool {
	return slices.ContainsFunc(f.fields, func(other *field) bool { return other.name == name })
}

func (f *field) all() (list []*field) {
	for _, inner := range f.fields {
		list = append(append(list, inner), inner.all()...)
	}
	return list
}

// top returns the outermost struct that a struct lies within.
func (f *field) top() *field {
	if f.shape >= pointer {
		return f
	}
	return f.parent.top()
}

// path returns the way to a field from a struct, or with nil, from its system.
func (f *field) path(from *field) string {
	if f.parent == from {
		return f.name
	}
	return f.parent.path(from) + "." + f.name
}

// change renames, adds, removes, moves or reorders something.
func (d *designer) change(root *field) {
	all := root.all()
	if len(all) == 0 {
		return
	}
	f, to := all[d.IntN(len(all))], append(all, root)[d.IntN(len(all)+1)]
	remove := func() {
		f.parent.fields = slices.DeleteFunc(f.parent.fields, func(other *field) bool { return other == f })
	}
	switch d.IntN(6) {
	case 0:
		f.name = d.newName()
	case 1:
		f.parent.fields = append(f.parent.fields, &field{name: d.newName(), id: d.ids, parent: f.parent})
	case 2:
		remove()
	case 3:
		d.Shuffle(len(f.parent.fields), reflect.Swapper(f.parent.fields))
	default:
		if to.shape >= inline && to.top() == f.parent.top() && to != f && !slices.Contains(f.all(), to) && f.name[0] == 'N' {
			remove()
			f.parent, to.fields = to, append(to.fields, f)
		}
	}
}

func (f *field) goType() reflect.Type {
	var fields []reflect.StructField
	for _, inner := range f.fields {
		fields = append(fields, reflect.StructField{Name: inner.name, Type: inner.goType(), Anonymous: inner.shape == embeddedStruct})
	}
	t, integer := reflect.StructOf(fields), reflect.TypeFor[int]()
	return [...]reflect.Type{integer, reflect.TypeFor[string](), t, t, reflect.PointerTo(t), reflect.SliceOf(t), reflect.MapOf(integer, t)}[f.shape]
}

// values lists the numbers and strings in v, by their fields' ids and their elements'
// indices. With fill, it first gives each a value that no other has.
func (f *field) values(v reflect.Value, indices string, fill bool, into map[string]string) {
	fields := func(v reflect.Value, index int) {
		for i, inner := range f.fields {
			inner.values(v.Field(i), indices+strings.Repeat("/"+strconv.Itoa(index), min(index, 1)), fill, into)
		}
	}
	switch {
	case !fill:
	case f.shape == number:
		v.SetInt(int64(1 + len(into)))
	case f.shape == text:
		v.SetString("text" + strconv.Itoa(len(into)))
	case f.shape == pointer:
		v.Set(reflect.New(v.Type().Elem()))
	case f.shape == slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
	case f.shape == table:
		v.Set(reflect.MakeMap(v.Type()))
		entry := reflect.New(v.Type().Elem()).Elem()
		fields(entry, 1)
		v.SetMapIndex(reflect.ValueOf(1), entry)
		return
	}
	switch {
	case f.shape < inline:
		into[strconv.Itoa(f.id)+indices] = fmt.Sprint(v)
	case f.shape < pointer:
		fields(v, 0)
	case v.IsNil():
	case f.shape == pointer:
		fields(v.Elem(), 0)
	case f.shape == slice:
		fields(v.Index(0), 1)
		fields(v.Index(1), 2)
	default:
		fields(v.MapIndex(reflect.ValueOf(1)), 1)
	}
}

// A madeUp is a system whose state is of a type that a designer has made.
type madeUp struct{ pointer reflect.Value }

func (m *madeUp) State(s *engine.State) { s.Keep("v", m.pointer.Elem().Interface()) }

func newMadeUp(root *field, fill bool, values map[string]string) *madeUp {
	m := &madeUp{reflect.New(root.goType())}
	m.pointer.Elem().Set(reflect.New(root.goType().Elem()))
	root.values(m.pointer.Elem(), "", fill, values)
	return m
}

func TestALoadIntoChangedTypesGivesEveryValueBackOrFails(t *testing.T) {
	outcomes := map[string]int{}
	folder := t.TempDir()
	for seed := range uint64(*games) {
		d := &designer{Rand: rand.New(rand.NewPCG(seed, 0))}
		root := &field{name: "madeUp.v", shape: pointer}
		for range 4 {
			d.add(root, 3)
		}
		saved, c := map[string]string{}, engine.Config{SaveFolder: folder}
		must(t, launch(t, c, newMadeUp(root, true, saved)).save("slot"))

		type before struct {
			field
			path string
		}
		was := map[*field]before{}
		for _, f := range root.all() {
			was[f] = before{*f, f.path(nil)}
		}
		for range 1 + d.IntN(5) {
			d.change(root)
		}
		// Each change has its entry, and the values that may be lost with it.
		now, entries, lost := root.all(), map[string]string{}, map[int]string{}
		for f, old := range was {
			switch {
			case !slices.Contains(now, f):
				entries[old.path], lost[f.id] = "", old.path
			case f.name != old.name || f.parent != old.parent:
				entries[old.path] = f.path(f.parent.top())
			}
		}
		// The game declares all its changes, none, or some.
		for _, share := range []float64{1, 0, 0.6} {
			declared := map[string]string{}
			for _, old := range slices.Sorted(maps.Keys(entries)) {
				if d.Float64() < share {
					declared[old] = entries[old]
				}
			}
			game, got := newMadeUp(root, false, map[string]string{}), map[string]string{}
			if err := loadInto(t, c, engine.SaveChanges{declared}, game); err != nil {
				if outcomes["refused"]++; len(declared) == len(entries) || !strings.Contains(err.Error(), "state field madeUp.v.") {
					t.Fatalf("seed %d, with %v of %v: %v", seed, declared, entries, err)
				}
				continue
			}
			outcomes[fmt.Sprint("loaded with entries: ", len(declared) > 0)]++
			root.values(game.pointer.Elem(), "", false, got)
			for key, value := range saved {
				id, _ := strconv.Atoi(strings.Split(key, "/")[0])
				givenUp := slices.ContainsFunc(slices.Collect(maps.Keys(declared)), func(old string) bool {
					return declared[old] == "" && strings.HasPrefix(lost[id]+".", old+".")
				})
				if got[key] != value && !givenUp {
					t.Fatalf("seed %d, with %v of %v: field %s was %s, and loads as %q", seed, declared, entries, key, value, got[key])
				}
			}
		}
	}
	if t.Log(outcomes); len(outcomes) != 3 {
		t.Errorf("the outcomes are only %v", outcomes)
	}
}
