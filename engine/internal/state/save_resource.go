package state

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unsafe"
)

// What a reference leads to cannot be written to a file. So a save has its name, or else
// the places where the systems hold it, and a load takes what the new systems hold there.

// mostPlaces is how many places are saved for one resource.
const mostPlaces = 8

// typePrefix starts the name of a reflect.Type.
const typePrefix = "type "

// A finder finds the places of things for a save, and the things in those places for a load.
type finder struct {
	w       *Walker
	holders []Holder
	changes Changes
	// origins has the first few links of the state that led to each thing when the systems
	// had just started. atStart has all the links that they had then, by their addresses.
	origins map[referent][]origin
	atStart map[unsafe.Pointer]origin
	// steps has what the spots on the way lead to, since thousands of places may lie in one table.
	steps map[spot]map[string]spot
}

func (w *Walker) newFinder(holders []Holder, c Changes) finder {
	w.prepare()
	f := finder{w, holders, c, map[referent][]origin{}, map[unsafe.Pointer]origin{}, map[spot]map[string]spot{}}
	for i, h := range holders {
		for _, o := range h.Origins.links {
			if o.owner, o.referent.at = i, w.renewed(o.referent.at); !o.copied {
				f.atStart[o.at] = o
			}
			if o.value != nil && !o.filled && len(f.origins[o.referent]) < mostPlaces {
				f.origins[o.referent] = append(f.origins[o.referent], o)
			}
		}
	}
	return f
}

func placesOf(origins []origin) (places []savedPlace) {
	for _, o := range origins {
		places = append(places, savedPlace{place{o.owner, o.place().steps}, true})
	}
	return places
}

// findPlaces notes the places of some resources. It follows a Capture of the live state, and
// takes only those of its links that steps have not changed. A marked trail has gone into
// a block of the state.
//
// Outside the state, a job may be writing. A pointer is safe to read then, and a map, a slice or
// an interface is not. So those are read only if their types could lead to a resource that is
// wanted, and with onlyPointers, not at all.
func (f finder) findPlaces(resources map[referent]*savedResource, onlyPointers bool) {
	if len(resources) == 0 {
		return
	}
	wanted, types := memory{}, map[reflect.Type]bool{}
	for r := range resources {
		wanted, types[r.typ] = append(wanted, rangeOf(r.at, 1)), true
	}
	promising := leadingTo(func(t reflect.Type) bool { return types[t] || types[reflect.PointerTo(t)] })
	w, roots := f.w, memory{}.with(rootsOf(f.holders))
	note := func(r referent, end *trail, more ...string) {
		if found := resources[r]; found != nil && len(found.places) < mostPlaces {
			unsteady := end.passes(func(t *trail) bool {
				followed := t.plan.isLink() && (t != end || more == nil) // A link's own address is steady.
				return t.step.field == "" && !t.step.root || followed && f.atStart[t.at].value != nil
			})
			found.places = append(found.places, savedPlace{place{end.holder, append(end.place().steps, more...)}, unsteady})
		}
	}
	wanted = wanted.merged()
	w.search(f.holders, 0, func(t *trail) bool {
		if !t.copied && wanted.overlaps(rangeOf(t.at, 1)) {
			note(referent{typ: reflect.PointerTo(t.plan.typ), at: t.at}, t, addressStep)
		}
		if t.plan.isLink() {
			was, known := f.atStart[t.at]
			inState := t.within(roots) || t.marked && !t.leftOut
			if !promising(t.plan.typ) || (!inState || t.plan.isReference()) && onlyPointers && t.plan.typ.Kind() != reflect.Pointer {
				return false
			}
			if !inState {
				t.readOnce()
			}
			if !t.leadsOn() {
				return false
			}
			r := w.referent(t.plan, t.at)
			toState := w.lookUp(w.extentOf(r)) >= 0
			if (known || inState || toState) && was.referent != r || (inState && !t.plan.isReference() || toState) && r.typ.Kind() != reflect.Pointer {
				return false
			}
			t.marked = toState
			note(r, t)
		}
		numbers, only := w.numbers(t.spot)
		return !only || wanted.overlaps(numbers)
	})
}

// systemScope returns the scope of a holder's struct. That of a resource is empty, since
// its fields are the engine's, which a save from another machine must not reach.
func (f finder) systemScope(holder int) *scope {
	if system, ok := f.holders[holder].variable(f.w.plans); ok && !system.plan.resource {
		return &scope{extent: system}
	}
	return &scope{}
}

func (f finder) next(s spot) map[string]spot {
	if f.steps[s] == nil {
		f.steps[s] = map[string]spot{}
		f.w.inner(s, func(step step, inner spot) bool {
			f.steps[s][step.String()] = inner
			return true
		})
	}
	return f.steps[s]
}

// spotAt returns the variable in a place, which has no plan if there is none. In an unsteady
// place, the state's links on the way lead where they did when the system had just started.
func (f finder) spotAt(p savedPlace) (s spot) {
	in := &scope{holder: &f.holders[p.holder]}
	for i, step := range p.steps {
		switch root, isRoot := strings.CutPrefix(step, rootStep); {
		case i == 0 && isRoot:
			in = f.changes.enter(in, root, true)
		case i == 0:
			in = f.systemScope(p.holder)
		case in.plan == nil || in.plan.resource && step != addressStep:
			return spot{}
		case step == addressStep && !s.copied:
			s.copied, in = true, &scope{extent: extent{unsafe.Pointer(new(in.at)), f.w.plans.of(reflect.PointerTo(in.plan.typ)), 1}}
		case in.plan.kind == structKind:
			in = f.changes.enter(in, step, true)
		default:
			s = f.next(s)[step]
			in = &scope{extent: extent{s.at, s.plan, 1}, field: in.owner()}
		}
		s.plan, s.at = in.plan, in.at
		followed := i+1 == len(p.steps) || p.steps[i+1] != addressStep
		if o := f.atStart[s.at]; p.unsteady && followed && o.value != nil && o.plan == s.plan {
			s.at = reflect.New(s.plan.typ).UnsafePointer()
			s.plan.value(s.at).Set(reflect.ValueOf(o.value))
		}
	}
	return s
}

// A candidate is what the new systems hold in one of a resource's places.
type candidate struct {
	referent
	value reflect.Value
}

// lookIn returns the different things in some places that fit. Their labels are as their systems started
// with them, since steps may have changed them, and so may the loading of a snapshot in the same save.
func (f finder) lookIn(places []savedPlace, fits func(savedPlace, label) bool) (all []candidate) {
	met := map[referent]bool{}
	for _, p := range places {
		s := f.spotAt(p)
		if s.plan == nil || !s.leadsOn() {
			continue
		}
		c := candidate{f.w.referent(s.plan, s.at), reflect.ValueOf(s.held())}
		if renewed := f.w.renewed(c.at); renewed != c.at && c.typ.Kind() == reflect.Pointer {
			c.at, c.value = renewed, reflect.NewAt(c.typ.Elem(), renewed)
		}
		label := f.w.labelOf(c.referent)
		if origins := f.origins[c.referent]; origins != nil {
			label = origins[0].label
		}
		if !met[c.referent] && fits(p, label) {
			met[c.referent], all = true, append(all, c)
		}
	}
	return all
}

var isIndex = regexp.MustCompile(`^\[\d+\]$`)

// neighbours returns a place, and those that differ from it only in their last index.
func (f finder) neighbours(p savedPlace) []savedPlace {
	all, last := []savedPlace{p}, len(p.steps)-1
	for last > 0 && !isIndex.MatchString(p.steps[last]) {
		last--
	}
	if table := f.spotAt(savedPlace{place{p.holder, p.steps[:max(last, 0)]}, p.unsteady}); table.plan != nil {
		for index := range f.next(table) {
			all = append(all, savedPlace{place{p.holder, slices.Replace(slices.Clone(p.steps), last, last+1, index)}, p.unsteady})
		}
	}
	return all
}

// candidates returns what a resource may be. An index, or what Start gave a field, may
// stand for something else now, so there the label has to agree.
func (f finder) candidates(r *savedResource) []candidate {
	sameWhole := func(_ savedPlace, l label) bool { return l == r.label || r.label == label{} }
	sameText := func(_ savedPlace, l label) bool { return l.text == r.label.text && l.text != 0 }
	same := f.lookIn(r.places, sameWhole)
	if r.kind == madeByStart { // A load may write to nothing else.
		return slices.DeleteFunc(same, func(c candidate) bool { return f.origins[c.referent] == nil })
	}
	if len(same) > 0 || r.kind != byPlace {
		return same
	}
	if same = f.lookIn(r.places, func(p savedPlace, _ label) bool { return !p.unsteady }); len(same) > 0 {
		return same
	}
	for _, p := range r.places {
		others := f.neighbours(p)
		for _, fits := range [...]func(savedPlace, label) bool{sameWhole, sameText} {
			if same = f.lookIn(others, fits); len(same) == 1 && p.unsteady {
				return same
			}
		}
	}
	return nil
}

// nameOf returns what stands for a resource in Changes.
func (d *decoder) nameOf(r *savedResource) string {
	if len(r.places) == 0 {
		return r.name
	}
	return join(d.holders[r.places[0].holder].Name, r.places[0].String())
}

// findResources finds each resource as the new systems have it. Places may disagree: a field
// for the current sprite held one texture when it was saved, and holds another in a new system.
// So the resources with the fewest candidates choose first, and the others take what is left.
func (d *decoder) findResources() {
	var unfound []*savedResource
	candidates, taken := map[*savedResource][]candidate{}, map[referent]bool{}
	for i := range d.resources {
		r := &d.resources[i]
		name := d.Changes.Now(d.nameOf(r))
		if id, isType := strings.CutPrefix(r.name, typePrefix); isType && !d.w.named[name].IsValid() {
			r.found = reflect.ValueOf(d.typeFor(id))
		} else if r.kind == byName || name != d.nameOf(r) && r.kind != madeByStart {
			r.found = d.w.named[name]
		}
		if !r.found.IsValid() && name != "" {
			unfound, candidates[r] = append(unfound, r), d.candidates(r)
		}
	}
	slices.SortStableFunc(unfound, func(a, b *savedResource) int { return cmp.Compare(len(candidates[a]), len(candidates[b])) })
	for _, r := range unfound {
		free := slices.IndexFunc(candidates[r], func(c candidate) bool { return !taken[c.referent] })
		// Two saved variables must not be given the same memory.
		if free >= 0 || len(candidates[r]) > 0 && r.kind != madeByStart {
			c := candidates[r][max(free, 0)]
			r.found, taken[c.referent] = c.value, true
		}
	}
}

// resource sets a reference.
func (d *decoder) resource(p *plan, at unsafe.Pointer, r *savedResource) {
	switch name := d.nameOf(r); {
	case r.found.IsValid():
		d.refer(p, at, r.found)
	case !p.isLink():
		d.mismatch(p, "a reference")
	case d.Changes.Now(name) == "" || d.Changes.TypeNow(strings.TrimPrefix(r.name, typePrefix)) == "" && r.name != "":
		p.value(at).SetZero()
	case r.kind == inStateOfVersion1 || r.kind == outsideOfVersion1 && !p.value(at).IsNil():
		// Such a save did not say enough to find it, and the field keeps what Start gave it.
	case r.kind == byName:
		d.refuse("it refers to %q, which is not in Config.Names%s", name, Mend(name))
	default:
		d.refuse("it refers to what was at %s, where there is now nothing, or something else. List it in Config.Names%s", name, Mend(name))
	}
}

// Mend says what to write for a name that a save has and the game lacks.
func Mend(name string) string {
	return fmt.Sprintf(`: add {%q: "its new name"} to Config.SaveChanges, or {%[1]q: ""} to drop it`, name)
}
