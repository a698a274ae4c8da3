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

// A scope is a struct, or a system's list of roots, in which fields are looked for. One
// with neither stands for a saved struct that the game no longer has.
type scope struct {
	extent
	holder *Holder
	owner  string // its name in Changes

	outer    *scope // the scope that it is a field of, under the next name
	field    string
	embedded bool
	dropped  bool
	depth    int
}

// child returns a field or a root by its name. As in Go, that may be a field of an
// embedded struct, and a root with no name counts as one. all includes fields left out.
func (s *scope) child(name string, all bool) (extent, bool) {
	if s.holder != nil {
		for _, wanted := range [...]string{name, ""} {
			i := slices.IndexFunc(s.holder.Roots, func(r Root) bool { return r.Name == wanted })
			if i >= 0 && wanted == name {
				return s.holder.Roots[i].extent(), true
			} else if i >= 0 {
				return (&scope{extent: s.holder.Roots[i].extent()}).child(name, all)
			}
		}
	}
	if s.plan == nil || s.plan.kind != structKind {
		return extent{}, false
	}
	e := s.extent
	found, ok := s.plan.typ.FieldByName(name)
	for _, i := range found.Index {
		f := e.plan.field(i)
		if f == nil || f.leftOut && !all {
			return extent{}, false
		}
		e = extent{unsafe.Add(e.at, f.offset), f.plan, 1}
	}
	return e, ok
}

// field returns the part for a struct's field of an index, or nil.
func (p *plan) field(index int) *part {
	for i := range p.all {
		if p.all[i].name == p.typ.Field(index).Name {
			return &p.all[i]
		}
	}
	return nil
}

// A fate is what has become of a saved field.
type fate uint8

const (
	missing fate = iota
	dropped
	found
)

// resolve finds the variable for a field of the saved struct that s stands for. A change
// may name it from any struct that it lies in, and its new name starts from that struct.
func (c Changes) resolve(s *scope, name string, all bool) (extent, fate) {
	renamed := false
	for in, key := s, name; in != nil && key != ""; in, key = in.outer, join(in.field, key) {
		if to, later, changed := c.first(in.owner, key); changed {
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
		if in.dropped || !in.embedded {
			break
		}
	}
	for in := s; in != nil && in.plan == nil; in = in.outer {
		if in.dropped {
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
	s := scope{extent: from.extent, holder: from.holder, owner: from.owner}
	if e, f = c.resolve(&s, path, all); f != missing { // A name given to Keep may have dots of its own.
		return e, f
	}
	for name := range strings.SplitSeq(path, ".") {
		if e, f = c.resolve(&s, name, all); f != found || e.plan == nil {
			break
		}
		s = scope{extent: e, owner: ownerName(e.plan, join(s.owner, name))}
	}
	return e, f
}

// ownerName returns the name of a struct in Changes: its type's, or else the way to it.
func ownerName(p *plan, way string) string {
	if p == nil || p.typ.Name() == "" {
		return way
	}
	return p.name
}
