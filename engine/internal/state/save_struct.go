package state

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unsafe"
)

// This file gives each field of a saved struct its place, or refuses the save.

// structure reads a struct of some fields.
func (d *decoder) structure(s *scope, shape []string) {
	switch {
	case s.plan != nil && s.plan.kind != structKind:
		d.mismatch(s.plan, "a struct")
	case s.plan != nil && s.plan.perRun:
		s.plan.value(s.at).SetZero()
	}
	outer := d.where
	d.where.owner = s.owner()
	for i, stored := range shape {
		name, embedded := strings.CutPrefix(stored, embeddedMark)
		if f := s.plan.keptField(name, i); f != nil && !d.mentioned[name] {
			d.field(scope{extent: f.in(s.at), fate: found, outer: s, field: name, embedded: embedded || f.embedded, depth: s.depth + 1})
		} else { // It needs a closer look, which is slower.
			d.moved = true
			d.field(*d.Changes.enter(s, stored, false))
		}
	}
	d.where = outer
}

// keptField returns a struct's own field of a name, or nil. The plan may be nil too.
// It starts to look at the index that is likely.
func (p *plan) keptField(name string, likely int) *part {
	for i := 0; p != nil && i < len(p.fields); i++ {
		if f := &p.fields[(likely+i)%len(p.fields)]; f.name == name {
			return f
		}
	}
	return nil
}

// fieldNames returns the names of all the fields that a change may concern.
func (c Changes) fieldNames() map[string]bool {
	names := map[string]bool{}
	for _, version := range c {
		for old := range version {
			names[old[strings.LastIndex(old, ".")+1:]] = true
		}
	}
	return names
}

// field reads one of a struct's fields, or of a system's roots, into what that has become.
func (d *decoder) field(f scope) {
	d.where.field = f.field
	switch before, count := d.reader, len(d.written); {
	case len(before) > 0 && before[0] == tagStruct: // Its fields may have places, even if it has none.
		_, shape := d.next()
		d.structure(new(f), *item(d.shapes, shape))
	case f.plan != nil:
		// The structs in an array have noted their own fields.
		if d.value(f.plan, f.at); f.plan.size > 0 && len(d.written) == count {
			d.written = append(d.written, written{f.at, d.where, before[:len(before)-len(d.reader)]})
		}
	case f.fate != dropped:
		d.noPlace(f)
		fallthrough
	default:
		d.skip(1)
	}
}

// noPlace refuses a field that the game lacks. If a whole struct has gone, it is that
// which was renamed or dropped.
func (d *decoder) noPlace(f scope) {
	for f.outer.plan == nil && f.outer.holder == nil && !f.outer.embedded {
		f = *f.outer
	}
	owner := d.where.owner
	d.where.owner, d.where.field = f.outer.owner(), f.field
	if field := d.where.String(); d.Changes.Now(field) != field {
		d.lose("it has been renamed to %q, and the game keeps no such field", d.Changes.Now(field))
	} else {
		d.lose("the save has it, and the game keeps no such field%s", Mend(field))
	}
	d.where.owner = owner
}

// written is a variable that has been given a saved field's value.
type written struct {
	at    unsafe.Pointer
	where where
	value []byte
}

// checkWritten refuses two different saved values that have gone to one variable.
func (d *decoder) checkWritten() {
	if d.moved {
		slices.SortStableFunc(d.written, func(a, b written) int { return cmp.Compare(uintptr(a.at), uintptr(b.at)) })
		for i := 1; i < len(d.written); i++ {
			if a, b := d.written[i-1], d.written[i]; a.at == b.at && !bytes.Equal(a.value, b.value) {
				d.where = a.where
				d.lose("the save has both it and %s, and they would be loaded into one field%s", b.where, Mend(a.where.String()))
			}
		}
	}
	d.moved, d.written = false, d.written[:0]
}
