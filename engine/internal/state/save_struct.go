package state

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unsafe"
)

// This file gives each field of a saved struct its place, or refuses the save.

// deepestScope is how many structs may lie within each other in a save.
const deepestScope = 64

// enter returns the scope of a field, which has met some fate.
func (s *scope) enter(name string, embedded bool, e extent, f fate) *scope {
	return &scope{
		extent: e, owner: ownerName(e.plan, strings.TrimSuffix(join(s.owner, name), ".")), depth: s.depth + 1,
		outer: s, field: name, embedded: embedded || s.embeds(e), dropped: f == dropped,
	}
}

// embeds reports whether a variable is one of the struct's embedded fields. A save of
// version 1 does not say which were.
func (s *scope) embeds(e extent) bool {
	return s.plan != nil && slices.ContainsFunc(s.plan.fields, func(f part) bool { return f.embedded && f.plan == e.plan })
}

// structure reads a struct whose tag has been read.
func (d *decoder) structure(s *scope) {
	shape := d.below(len(d.shapes))
	switch {
	case d.bad || s.depth > deepestScope:
		d.malformed()
		return
	case s.plan != nil && s.plan.kind != structKind:
		d.mismatch(s.plan, "a struct")
		return
	case s.plan != nil && s.plan.perRun:
		s.plan.value(s.at).SetZero()
	}
	outer := d.where
	for i := 0; i < len(d.shapes[shape]) && d.err == nil; i++ {
		name, embedded := fieldName(d.shapes[shape][i])
		if f := s.plan.keptField(name, i); f != nil && !d.mentioned[name] {
			d.read(s, name, embedded, extent{unsafe.Add(s.at, f.offset), f.plan, 1}, found)
		} else { // It needs a closer look, which is slower.
			d.moved = true
			d.field(s, name, embedded)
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

// field finds the place for one of a struct's fields, or a system's roots, and reads it.
func (d *decoder) field(s *scope, name string, embedded bool) {
	e, fate := d.Changes.resolve(s, name, false)
	if fate == found && e.plan == nil {
		fate = missing // It is an encoded root.
	}
	d.read(s, name, embedded, e, fate)
}

func (d *decoder) read(s *scope, name string, embedded bool, e extent, f fate) {
	d.where.owner, d.where.field = s.owner, name
	switch {
	case len(d.rest) > 0 && d.rest[0] == tagStruct: // Its fields may have places, even if it has none.
		d.rest = d.rest[1:]
		d.structure(s.enter(name, embedded, e, f))
	case f == found:
		before, count := d.rest, len(d.written)
		// The structs in an array have noted their own fields.
		if d.value(e.plan, e.at); e.plan.size > 0 && len(d.written) == count {
			d.written = append(d.written, written{e.at, d.where, before[:len(before)-len(d.rest)]})
		}
	case f == missing:
		// If a whole struct has gone, it is that which was renamed or dropped.
		for ; s.plan == nil && s.holder == nil && !s.embedded; s = s.outer {
			d.where.owner, d.where.field = s.outer.owner, s.field
		}
		d.noPlace(d.where.String())
		fallthrough
	default:
		d.skip(1)
	}
}

func (d *decoder) noPlace(field string) {
	if now := d.Changes.Now(field); now != field {
		d.lose("it has been renamed to %q, and the game keeps no such field", now)
	}
	d.lose("the save has it, and the game keeps no such field%s", Mend(field))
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
