package state

import (
	"cmp"
	"fmt"
	"maps"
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

// originsIn lists, for each thing that the holders' state led to when they had just
// started, the first few links that did so.
func (w *Walker) originsIn(holders []Holder) map[referent][]origin {
	all := map[referent][]origin{}
	for i, h := range holders {
		for _, o := range h.Origins.links {
			if o.owner, o.referent.at = i, w.renewed(o.referent.at); o.value != nil && len(all[o.referent]) < mostPlaces {
				all[o.referent] = append(all[o.referent], o)
			}
		}
	}
	return all
}

func placesOf(origins []origin, t trust) (places []savedPlace) {
	for _, o := range origins {
		places = append(places, savedPlace{place{o.owner, o.place().steps}, t})
	}
	return places
}

// findPlaces looks for what the copies refer to. It follows a Capture of the live state,
// whose blocks it stays out of, since steps change where their links lead.
func (d *Draft) findPlaces(w *Walker) {
	var wanted memory
	want := func(r referent) {
		if r.at = w.renewed(r.at); d.places[r] == nil && w.names[r] == "" {
			d.places[r], wanted = &savedResource{kind: byPlace, label: w.labelOf(r)}, append(wanted, rangeOf(r.at, 1))
		}
	}
	for _, c := range d.copies {
		for _, r := range c.references {
			want(r)
		}
		for e := range c.foreign {
			if r := (referent{typ: reflect.PointerTo(e.plan.typ), at: e.at}); d.systems[r] == 0 && e.plan.size > 0 {
				want(r)
			}
		}
	}
	if len(wanted) > 0 {
		d.searchFor(w, wanted.merged())
	}
}

// searchFor notes the places of the wanted resources. A marked trail has gone into a
// block of the state.
func (d *Draft) searchFor(w *Walker, wanted memory) {
	atStart := map[unsafe.Pointer]referent{}
	for _, h := range d.holders {
		for _, o := range h.Origins.links {
			if o.referent.at = w.renewed(o.referent.at); !o.copied {
				atStart[o.at] = o.referent
			}
		}
	}
	roots, throughState := memory{}.with(rootsOf(d.holders)), map[*trail]bool{}
	note := func(r referent, t *trail) {
		found := d.places[r]
		if found == nil || len(found.places) == mostPlaces {
			return
		}
		p := savedPlace{t.place(), byFields}
		if t.passes(func(t *trail) bool { return throughState[t] }) {
			p.trust = byStart
		} else if t.passes(func(t *trail) bool { return t.step.field == "" && !t.step.root }) {
			p.trust = byIndex
		}
		found.places = append(found.places, p)
	}
	w.search(d.holders, 0, func(t *trail) bool {
		if !t.copied && wanted.overlaps(rangeOf(t.at, 1)) {
			note(referent{typ: reflect.PointerTo(t.plan.typ), at: t.at}, &trail{holder: t.holder, step: step{field: addressStep}, before: t})
		}
		if t.leadsOn() {
			r := w.referent(t.plan, t.at)
			was, known := atStart[t.at]
			inState, toState := t.within(roots) || t.marked && !t.leftOut, w.isBlock(r)
			if (known || inState || toState) && was != r || (inState && !t.plan.isReference() || toState) && r.typ.Kind() != reflect.Pointer {
				return false
			}
			throughState[t], t.marked = inState, toState
			note(r, t)
		}
		numbers, only := w.numbers(t.spot)
		return !only || wanted.overlaps(numbers)
	})
}

// isBlock reports whether the last walk found what r is.
func (w *Walker) isBlock(r referent) bool {
	switch p := w.plans.of(r.typ); p.kind {
	case pointerKind, sliceKind:
		return w.lookUp(extent{r.at, w.plans.target(p), max(r.length, 1)}) >= 0
	default:
		return w.lookUp(extent{r.at, p, mapCount}) >= 0
	}
}

// A finder looks in places. It lists what each spot on the way leads to only once,
// since thousands of places may lie in one table.
type finder struct {
	w       *Walker
	holders []Holder
	changes Changes
	steps   map[spot]map[string]spot
	origins map[referent][]origin
}

// labelOf returns the label of a thing, as its system started with it if one did. Steps may
// have changed it since, and so may the loading of a snapshot in the same save.
func (f finder) labelOf(c candidate) label {
	if origins := f.origins[c.referent]; origins != nil {
		return origins[0].label
	}
	return f.w.labelOf(c.referent)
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

// spotAt returns the variable in a place, if there is one. With atStart, the links on
// the way lead where they did when the system had just started.
func (f finder) spotAt(p place, atStart bool) (s spot, ok bool) {
	h := &f.holders[p.holder]
	in := &scope{holder: h, owner: h.Name}
	for i, step := range p.steps {
		e := extent{}
		switch root, isRoot := strings.CutPrefix(step, rootStep); {
		case i == 0 && isRoot:
			e, _ = f.changes.resolve(in, root, true)
		case i == 0:
			e, _ = h.variable(f.w.plans)
		case s.plan.kind == structKind && s.plan.resource:
			// Its fields are the engine's, which a save from another machine must not reach.
		case s.plan.kind == structKind:
			e, _ = f.changes.resolve(in, step, true)
		default:
			s = f.next(s)[step]
			e = extent{s.at, s.plan, 1}
		}
		if e.plan == nil {
			return spot{}, false
		}
		s.plan, s.at = e.plan, e.at
		if n := slices.IndexFunc(h.Origins.links, func(o origin) bool { return atStart && o.value != nil && o.plan == s.plan && o.at == s.at && !o.copied }); n >= 0 {
			s.at = reflect.New(s.plan.typ).UnsafePointer()
			s.plan.value(s.at).Set(reflect.ValueOf(h.Origins.links[n].value))
		}
		in = &scope{extent: e, owner: ownerName(e.plan, join(in.owner, step))}
	}
	return s, len(p.steps) > 0
}

// A candidate is what the new systems hold in one of a resource's places.
type candidate struct {
	referent
	value reflect.Value
}

func (f finder) lookIn(p savedPlace) (c candidate, ok bool) {
	last := len(p.steps) - 1
	wantsAddress := last > 0 && p.steps[last] == addressStep
	if wantsAddress {
		p.steps = p.steps[:last]
	}
	switch s, ok := f.spotAt(p.place, p.trust >= byStart); {
	case ok && wantsAddress && !s.copied:
		c.value = s.plan.value(s.at).Addr()
		return candidate{referent{typ: c.value.Type(), at: s.at}, c.value}, true
	case ok && !wantsAddress && s.leadsOn():
		c = candidate{f.w.referent(s.plan, s.at), s.copyValue()}
		if c.value.Kind() == reflect.Interface {
			c.value = c.value.Elem()
		}
		if renewed := f.w.renewed(c.at); renewed != c.at && c.typ.Kind() == reflect.Pointer {
			c.at, c.value = renewed, reflect.NewAt(c.typ.Elem(), renewed)
		}
		return c, true
	}
	return c, false
}

var isIndex = regexp.MustCompile(`^\[\d+\]$`)

// neighbours returns what is in a place, and in those that differ from it only in their last index.
func (f finder) neighbours(p savedPlace) (all []candidate) {
	last := len(p.steps) - 1
	for last >= 0 && !isIndex.MatchString(p.steps[last]) {
		last--
	}
	steps := slices.Clone(p.steps)
	if table, ok := f.spotAt(place{p.holder, steps[:max(last, 0)]}, p.trust >= byStart); ok && p.trust != byFields {
		for _, steps[last] = range slices.Sorted(maps.Keys(f.next(table))) {
			all = f.appendFrom(all, savedPlace{place{p.holder, steps}, p.trust})
		}
	}
	return f.appendFrom(all, p)
}

func (f finder) appendFrom(all []candidate, p savedPlace) []candidate {
	if c, ok := f.lookIn(p); ok {
		return append(all, c)
	}
	return all
}

// candidates returns what a resource may be. An index, or what Start gave a field, may
// stand for something else now, so there the label has to agree.
func (f finder) candidates(r *savedResource) []candidate {
	inPlaces := func(accept func(savedPlace, candidate) bool) (all []candidate) {
		for _, p := range r.places {
			if c, ok := f.lookIn(p); ok && accept(p, c) && !slices.ContainsFunc(all, func(other candidate) bool { return other.referent == c.referent }) {
				all = append(all, c)
			}
		}
		return all
	}
	same := inPlaces(func(p savedPlace, c candidate) bool {
		if origins := f.origins[c.referent]; r.kind == madeByStart && origins == nil {
			return false
		}
		return r.kind < byPlace || p.trust == byStartAlone || f.labelOf(c) == r.label
	})
	if len(same) > 0 || r.kind != byPlace {
		return same
	}
	if same = inPlaces(func(p savedPlace, _ candidate) bool { return p.trust == byFields }); len(same) > 0 {
		return same
	}
	for _, p := range r.places {
		others := f.neighbours(p)
		for _, like := range [...]func(label) bool{
			func(l label) bool { return l == r.label },
			func(l label) bool { return l.text == r.label.text && l.text != 0 },
		} {
			same = slices.DeleteFunc(slices.Clone(others), func(c candidate) bool { return !like(f.labelOf(c)) })
			if len(same) > 0 && !slices.ContainsFunc(same, func(c candidate) bool { return c.referent != same[0].referent }) {
				return same[:1]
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

// findResources returns each resource as the new systems have it, or the zero
// Value. Places may disagree: a field for the current sprite held one texture when
// it was saved, and holds another in a new system. So the resources with the
// fewest candidates choose first, and the others take what is left.
func (d *decoder) findResources() []reflect.Value {
	candidates, order := make([][]candidate, len(d.resources)), make([]int, len(d.resources))
	found, taken := make([]reflect.Value, len(d.resources)), map[referent]bool{}
	finder := finder{d.w, d.holders, d.Changes, map[spot]map[string]spot{}, d.w.originsIn(d.holders)}
	for i := range d.resources {
		r := &d.resources[i]
		name := d.Changes.Now(d.nameOf(r))
		if id, isType := strings.CutPrefix(r.name, typePrefix); isType && !d.w.named[name].IsValid() {
			found[i] = reflect.ValueOf(d.typeFor(id))
		} else if r.kind == byName || name != d.nameOf(r) && r.kind != madeByStart {
			found[i] = d.w.named[name]
		}
		if order[i] = i; !found[i].IsValid() && name != "" {
			candidates[i] = finder.candidates(r)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(candidates[a]), len(candidates[b])) })
	for _, i := range order {
		free := slices.IndexFunc(candidates[i], func(c candidate) bool { return !taken[c.referent] })
		// Two saved variables must not be given the same memory.
		if free >= 0 || len(candidates[i]) > 0 && d.resources[i].kind != madeByStart {
			c := candidates[i][max(free, 0)]
			found[i], taken[c.referent] = c.value, true
		}
	}
	return found
}

// resource sets a reference.
func (d *decoder) resource(p *plan, at unsafe.Pointer, i int) {
	r := &d.resources[i]
	switch name := d.nameOf(r); {
	case d.found[i].IsValid():
		d.refer(p, at, d.found[i])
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
