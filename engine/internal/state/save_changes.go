package state

import (
	"slices"
	"strings"
	"unsafe"
)

// This file finds what a name in a save stands for in the game as it is now.

// Changes are what a game has renamed since a save was made, one map for each of its
// versions. A name is that of a system, a type or a named thing, or "owner.field". An
// empty new name drops what the old one stood for.
type Changes []map[string]string

// Now returns what a name has become, or "" if it has been dropped.
func (c Changes) Now(name string) string {
	for _, version := range c {
		if now, ok := version[name]; ok && name != "" {
			name = now
		}
	}
	return name
}

// before returns what a type or a system was called before the changes.
func (c Changes) before(name string) string {
	name, rest, nested := strings.Cut(name, ".")
	for _, version := range slices.Backward(c) {
		older := name
		for old, now := range version {
			if now == name && !strings.Contains(old, ".") && (older == name || old < older) {
				older = old
			}
		}
		name = older
	}
	if nested {
		return name + "." + rest
	}
	return name
}

// A scope is what a saved struct has become, in which its fields are looked for. It may
// also be a system's list of roots, or with neither, a struct that the game no longer has.
type scope struct {
	extent
	fate   fate
	holder *Holder

	outer    *scope // the scope that it is a field of
	field    string // its saved name there; with no outer scope, the whole way to it
	embedded bool
	depth    int
}

// A fate is what has become of a saved field.
type fate uint8

const (
	missing fate = iota
	dropped
	found
)

// owner returns the scope's name in Changes: that of its system or its type, or else the way to it.
func (s *scope) owner() string {
	switch {
	case s.holder != nil:
		return s.holder.Name
	case s.plan != nil && s.plan.kind == structKind && s.plan.typ.Name() != "":
		return s.plan.name
	case s.outer == nil:
		return s.field
	}
	return join(s.outer.owner(), s.field)
}

// child returns a field or a root by its name. As in Go, that may be a field of an
// embedded struct, and a root with no name counts as one. all includes fields left out.
func (s *scope) child(name string, all bool) (extent, bool) {
	e := s.extent
	if s.holder != nil {
		for _, r := range s.holder.Roots {
			switch r.Name {
			case name:
				return r.extent, true
			case "":
				e = r.extent
			}
		}
	}
	if e.plan == nil || e.plan.kind != structKind {
		return extent{}, false
	}
	found, ok := e.plan.typ.FieldByName(name)
	for _, index := range found.Index {
		i := slices.IndexFunc(e.plan.all, func(f part) bool { return f.name == e.plan.typ.Field(index).Name })
		if i < 0 || e.plan.all[i].leftOut && !all {
			return extent{}, false
		}
		e = e.plan.all[i].in(e.at)
	}
	return e, ok
}

// in returns the field of the struct at an address.
func (f *part) in(at unsafe.Pointer) extent { return extent{unsafe.Add(at, f.offset), f.plan, 1} }

// deepestScope is how many structs may lie within each other in a save.
const deepestScope = 64

// enter returns the scope of a saved field or root.
func (c Changes) enter(s *scope, name string, all bool) *scope {
	expect(s.depth < deepestScope)
	in := &scope{outer: s, field: name, embedded: name == "", depth: s.depth + 1}
	if s.holder == nil {
		in.field, in.embedded = strings.CutPrefix(name, embeddedMark)
	}
	in.extent, in.fate = c.resolve(s, in.field, all)
	if s.plan != nil && !in.embedded { // A save of version 1 does not say which fields were embedded.
		in.embedded = slices.ContainsFunc(s.plan.fields, func(f part) bool { return f.embedded && f.plan == in.plan })
	}
	return in
}

// resolve finds the variable for a field of the saved struct that s stands for. A change
// may name it from any struct that it lies in, and its new name starts from that struct.
func (c Changes) resolve(s *scope, name string, all bool) (extent, fate) {
	renamed := false
	for in, key := s, name; in != nil && key != ""; in, key = in.outer, join(in.field, key) {
		if to, later, changed := c.first(in.owner(), key); changed {
			if e, f := later.descend(in, to, all); f != missing {
				return e, f
			}
			renamed = true
		}
	}
	if renamed {
		return extent{}, missing
	}
	for in := s; in != nil; in = in.outer {
		if e, ok := in.child(name, all); ok {
			return e, found
		}
		if in.fate == dropped || !in.embedded {
			break
		}
	}
	for in := s; in != nil && in.plan == nil; in = in.outer {
		if in.fate == dropped {
			return extent{}, dropped
		}
	}
	return extent{}, missing
}

// first returns the first change to a field, and the changes after it. Its owner may be
// named as it was before that version, or after.
func (c Changes) first(owner, field string) (to string, later Changes, changed bool) {
	for i, version := range c {
		for _, since := range [...]Changes{c[i:], c[i+1:]} {
			if to, changed = version[join(since.before(owner), field)]; changed {
				return to, c[i+1:], true
			}
		}
	}
	return "", nil, false
}

// descend follows a field's new name, which may go into other fields, as "purse.coins" does.
func (c Changes) descend(from *scope, path string, all bool) (e extent, f fate) {
	if path == "" {
		return extent{}, dropped
	}
	s := scope{extent: from.extent, holder: from.holder, field: from.owner()}
	if e, f = c.resolve(&s, path, all); f != missing { // A name given to Keep may have dots of its own.
		return e, f
	}
	for name := range strings.SplitSeq(path, ".") {
		if e, f = c.resolve(&s, name, all); f != found || e.plan == nil {
			break
		}
		s = scope{extent: e, field: join(s.owner(), name)}
	}
	return e, f
}
