package state

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"
	"unsafe"
)

// A referent identifies what a link leads to.
type referent struct {
	typ    reflect.Type
	at     unsafe.Pointer
	length int // of a slice
}

// referent returns what the link at an address leads to. An interface that holds a
// pointer is the same as that pointer, and a function is the same under any type.
func (w *Walker) referent(p *plan, at unsafe.Pointer) referent {
	r := referent{typ: p.typ, at: *(*unsafe.Pointer)(at)}
	if p.size > wordSize && p.typ.Kind() == reflect.Slice {
		r.length = sliceLength(at)
	} else if p.size > wordSize {
		r.at = *dataWord(at)
		if held := w.held(p, at); held != nil && held.inWord {
			r.typ = held.typ
		}
	}
	if r.typ.Kind() == reflect.Func {
		r.typ = reflect.TypeFor[func()]()
	}
	return r
}

// extentOf returns the block that a referent would be.
func (w *Walker) extentOf(r referent) extent {
	p := w.plans.of(r.typ)
	if p.kind == pointerKind || p.kind == sliceKind {
		return extent{r.at, w.plans.target(p), max(r.length, 1)}
	}
	return extent{r.at, p, mapCount}
}

// Name gives names to things that belong to the program, and so are in every run:
// functions, and what pointers, slices and maps lead to. A save holds only the name of
// such a thing, and a function can be state only if it has one. The entries of a map or a
// slice, and the functions within any thing, get names of their own.
func (w *Walker) Name(things map[string]any) error {
	w.prepare()
	w.names, w.named = map[referent]string{}, map[string]reflect.Value{}
	w.name("time.UTC", reflect.ValueOf(time.UTC))
	w.name("time.Local", reflect.ValueOf(time.Local))
	for _, name := range slices.Sorted(maps.Keys(things)) {
		v := reflect.ValueOf(things[name])
		leadsSomewhere := slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Func, reflect.Slice, reflect.Map}, v.Kind())
		if name == "" || !leadsSomewhere || v.IsNil() || v.Kind() == reflect.Slice && v.Len() == 0 {
			return fmt.Errorf("%q is %#v: each needs a name, and a function, pointer, slice or map that is not empty", name, things[name])
		}
		w.name(name, v)
	}
	for _, name := range slices.Sorted(maps.Keys(things)) {
		w.nameParts(name)
	}
	return nil
}

// nameParts names a thing's entries and functions by the way to them, as in items[sword].use.
func (w *Walker) nameParts(thing string) {
	ways, met := map[*trail]string{nil: thing}, map[string]int{}
	w.search([]Holder{{System: w.named[thing].Addr().Interface()}}, 0, func(t *trail) bool {
		way := ways[t.before]
		switch step := t.step.field; {
		case step == "": // An entry of a list keeps its name when others are put before it.
			way += "[" + firstString(t.plan.value(t.at)) + "]"
			if met[way]++; met[way] > 1 {
				way += fmt.Sprint("#", met[way])
			}
		case step[0] == '[':
			way += step
		case t.before != nil && step != targetStep:
			way = join(way, step)
		}
		// A marked trail has gone through a pointer or a struct, so it no longer leads to entries.
		ways[t] = way
		isEntry := !t.marked && t.before != nil
		t.marked = t.marked || t.plan.kind == structKind || t.plan.kind == pointerKind
		switch {
		case t.before == nil || t.plan.kind == interfaceKind:
		case t.leadsOn() && (isEntry || t.plan.typ.Kind() == reflect.Func):
			w.name(way, t.plan.value(t.at))
		case isEntry && t.plan.kind == structKind && !t.copied:
			w.name(way, t.plan.value(t.at).Addr())
		}
		return w.hasLinks(t.spot) || !t.marked && t.plan.kind == sliceKind && t.plan.typ.Elem().Kind() == reflect.Struct
	})
}

// firstString returns the first string field of a struct, or of one that v points at.
func firstString(v reflect.Value) string {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if v = reflect.Indirect(v); v.Kind() == reflect.Struct {
		for _, field := range v.Fields() {
			if field.Kind() == reflect.String {
				return field.String()
			}
		}
	}
	return ""
}

// name gives a name to a thing. Saves use the first that it is given, and loads know them all.
func (w *Walker) name(name string, v reflect.Value) {
	variable := reflect.New(v.Type())
	variable.Elem().Set(v)
	r := w.referent(w.plans.of(v.Type()), variable.UnsafePointer())
	if zone, ok := reflect.TypeAssert[*time.Location](v); ok {
		w.zones = append(w.zones, zone)
	}
	if !w.named[name].IsValid() {
		w.named[name], w.names[r] = variable.Elem(), cmp.Or(w.names[r], name)
	}
}
