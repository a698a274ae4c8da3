package state

import (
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

// Name gives names to things that belong to the program, and so are in every run:
// functions, and what pointers, slices and maps lead to. A save holds only the name of
// such a thing, and a function can be state only if it has one.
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
	return nil
}

func (w *Walker) name(name string, v reflect.Value) {
	variable := reflect.New(v.Type())
	variable.Elem().Set(v)
	w.named[name], w.names[w.referent(w.plans.of(v.Type()), variable.UnsafePointer())] = variable.Elem(), name
}
