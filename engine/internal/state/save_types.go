package state

import (
	"math/rand"
	randv2 "math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"
)

// This file finds the types that a save names.

// TypeID names a type in a save: by its package's path, and as Go prints it.
func TypeID(t reflect.Type) string {
	named := t
	for named.Name() == "" && slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map}, named.Kind()) {
		named = named.Elem()
	}
	return t.String() + "@" + named.PkgPath()
}

func printed(id string) string {
	name, _, _ := strings.Cut(id, "@")
	return name
}

func bareID(id string) string { return bareName(printed(id)) }

var typeNames = regexp.MustCompile(`([\pL\pN_./%~-]+\.)?[\pL_][\pL\pN_]*`)

// TypeNow returns what a TypeID has become, or "" if a type in it has been dropped.
func (c Changes) TypeNow(id string) string {
	name, gone := printed(id), false
	for _, version := range c {
		name = typeNames.ReplaceAllStringFunc(name, func(old string) string {
			now, changed := version[old]
			if !changed {
				now, changed = version[bareName(old)]
			}
			gone = gone || changed && now == ""
			switch {
			case !changed:
				return old
			case strings.Contains(now, "."):
				return now
			}
			return strings.TrimSuffix(old, bareName(old)) + now
		})
	}
	if gone {
		return ""
	}
	return name + strings.TrimPrefix(id, printed(id))
}

// Choose returns the TypeID among the game's that a saved one stands for, or "" if there is
// none or it could be several. Packages count only as far as is needed to tell, since types
// move between them. No type is taken that is a closer match for another in the save.
func Choose(id string, saved, candidates []string) string {
	spellings := [...]func(string) string{strings.Clone, printed, bareID, func(string) string { return "" }}
	for _, spell := range spellings {
		sameAs := func(id string) func(string) bool {
			return func(other string) bool { return spell(other) == spell(id) }
		}
		if first := slices.IndexFunc(candidates, sameAs(id)); first >= 0 {
			if slices.ContainsFunc(candidates, func(c string) bool { return c != candidates[first] && sameAs(id)(c) }) {
				return ""
			}
			return candidates[first]
		}
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(c string) bool { return slices.ContainsFunc(saved, sameAs(c)) })
	}
	return ""
}

// knownTypes returns by TypeID the types that an interface may hold. An ID that
// two types share is there, with a nil type.
func (w *Walker) knownTypes(holders []Holder) map[string]reflect.Type {
	known, visited := map[string]reflect.Type{}, map[*plan]bool{}
	var visit func(p *plan)
	visit = func(p *plan) {
		if visited[p] || p.kind == referenceKind || p.kind == refusedKind {
			return
		}
		visited[p] = true
		for _, t := range [...]reflect.Type{p.typ, reflect.PointerTo(p.typ)} {
			id := TypeID(t)
			if other, ok := known[id]; ok && other != t {
				t = nil
			}
			known[id] = t
		}
		if p.kind >= arrayKind && p.kind <= mapKind {
			visit(w.plans.target(p))
		}
		for _, f := range p.fields {
			visit(f.plan)
		}
	}
	for _, basic := range []any{
		false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), float32(0), 0.0,
		time.Time{}, time.Second, randv2.PCG{}, randv2.ChaCha8{}, rand.NewSource(0),
	} {
		visit(w.plans.of(reflect.TypeOf(basic)))
	}
	for _, v := range w.named {
		visit(w.plans.of(v.Type()))
	}
	for _, h := range holders {
		for _, r := range h.Roots {
			if r.plan != nil {
				visit(r.plan)
			}
		}
		for _, t := range h.Types {
			visit(w.plans.of(t))
		}
	}
	return known
}

// typeFor returns the type that a saved TypeID stands for, or nil.
func (d *decoder) typeFor(id string) reflect.Type {
	if t, ok := d.types[id]; ok {
		return t
	}
	now, candidates := d.Changes.TypeNow(id), []string(nil)
	bare := bareID(now)
	for candidate, t := range d.known {
		if t != nil && d.w.plans.of(t).name == bare {
			candidates = append(candidates, candidate)
		}
	}
	d.types[id] = d.known[Choose(now, d.savedAs[bare], candidates)]
	return d.types[id]
}

// savedTypes lists what the types that the document's interfaces hold have become, by
// what that is without packages.
func (d *document) savedTypes(c Changes) map[string][]string {
	const mostTypes = 1 << 12 // No game has more.
	met, types := map[string]bool{}, map[string][]string{}
	for _, r := range d.blocks {
		if r.form == boxForm && !met[r.name] && len(met) < mostTypes {
			now := c.TypeNow(r.name)
			met[r.name], types[bareID(now)] = true, append(types[bareID(now)], now)
		}
	}
	return types
}

func (d *decoder) box(l link) {
	expect(l.to.placed.plan == nil) // No two interfaces share a block.
	switch id, t := l.to.name, d.typeFor(l.to.name); {
	case t == nil && d.Changes.TypeNow(id) == "":
		l.plan.value(l.at).SetZero()
	case t == nil:
		name := strings.TrimLeft(printed(id), "*[]")
		if len(d.savedAs[bareID(id)]) < 2 {
			name = bareName(name)
		}
		if now := printed(d.Changes.TypeNow(id)); now != printed(id) {
			d.refuse("its %s has been renamed to %s, which is not one of the types given to State.Types", name, bareName(now))
		}
		d.refuse("the save has a %s in it, which is not one of the types given to State.Types. If it has been renamed%s", name, Mend(name))
	case !t.AssignableTo(l.plan.typ):
		d.mismatch(l.plan, "a "+printed(id))
	default:
		l.to.placed, d.links = d.allocate(d.w.plans.of(t), 1), append(d.links, l)
	}
}
