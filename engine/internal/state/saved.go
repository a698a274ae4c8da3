package state

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"reflect"
	"unsafe"
)

// This file has what Encode and Decode share. docs/formats.md gives the format.

// MaxMemory is the most that a decoded state may take, spare capacity included.
const MaxMemory = 256 << 20

// A Holder is a system, as Encode and Decode see it.
type Holder struct {
	// Name is for errors.
	Name string
	// System may be pointed at by any holder's state. Its fields are where the
	// resources that the state refers to are looked for.
	System any
	Roots  []Root
	// Types are those that interfaces may hold, besides the basic types and those
	// that the roots' own types name.
	Types []reflect.Type
}

// variable returns the system's struct, if it is a pointer.
func (h *Holder) variable(ps plans) (extent, bool) {
	v := reflect.ValueOf(h.System)
	if v.Kind() != reflect.Pointer || v.IsNil() {
		return extent{}, false
	}
	return extent{v.UnsafePointer(), ps.of(v.Type().Elem()), 1}, true
}

// Each value starts with a tag.
const (
	tagNil = iota
	tagFalse
	tagTrue
	tagNegative
	tagPositive
	tagFloat32
	tagFloat64
	tagText
	tagStruct
	tagList
	tagBlock
	tagSystem
	tagResource
	tagUnsaved
	// tagSmall and those above it are the integers from 0, with nothing to follow.
	tagSmall = 32
)

// A savedForm says what a block is.
type savedForm uint8

const (
	savedRoot savedForm = iota
	savedEncodedRoot
	savedVariable
	savedSlice
	savedMap
	savedBox
)

// A home says where in memory a variable or a slice lies, so that blocks that
// overlapped do so again.
type home struct {
	in    homeKind
	index int    // of the root's block, the holder, or the allocation
	path  []step // from there
}

type homeKind uint8

const (
	alone homeKind = iota // it overlaps nothing
	inRoot
	inSystem
	inAllocation // an array, so the path starts with an index
)

// A step goes into a field or, if there is none, to an element of an array.
type step struct {
	field string
	index int
}

// A record is a block, as it is stored.
type record struct {
	form savedForm
	name string // of a root, or of a box's type
	// home is where a variable or a slice lies. For a root, its index is the holder.
	home             home
	length, capacity int
	content          []byte
}

// A savedResource lists the places where the systems held a resource.
type savedResource struct {
	steady bool // the places are outside the state
	places []place
}

// A place is a way from a system to one of the things that it holds.
type place struct {
	holder int
	steps  []string
}

// A document is an encoded state, with the values of its blocks still as bytes.
type document struct {
	shapes      [][]string // the field names of each struct type
	allocations []int      // the number of elements in each
	resources   []savedResource
	records     []record
}

func appendCount(b []byte, n int) []byte { return binary.AppendUvarint(b, uint64(n)) }

func appendText(b []byte, s string) []byte { return append(appendCount(b, len(s)), s...) }

// appendTo appends the list of names, and then the rest, which uses their numbers.
func (d *document) appendTo(out []byte) []byte {
	var b, names []byte
	numbers := map[string]int{}
	number := func(name string) int {
		if _, ok := numbers[name]; !ok {
			numbers[name], names = len(numbers), appendText(names, name)
		}
		return numbers[name]
	}
	list := func(names []string) {
		b = appendCount(b, len(names))
		for _, name := range names {
			b = appendCount(b, number(name))
		}
	}
	b = appendCount(b, len(d.shapes))
	for _, shape := range d.shapes {
		list(shape)
	}
	b = appendCount(b, len(d.allocations))
	for _, n := range d.allocations {
		b = appendCount(b, n)
	}
	b = appendCount(b, len(d.resources))
	for _, r := range d.resources {
		steady := byte(0)
		if r.steady {
			steady = 1
		}
		b = appendCount(append(b, steady), len(r.places))
		for _, p := range r.places {
			b = appendCount(b, p.holder)
			list(p.steps)
		}
	}
	b = appendCount(b, len(d.records))
	for _, r := range d.records {
		for _, n := range [...]int{int(r.form), number(r.name), r.length, r.capacity, int(r.home.in), r.home.index, len(r.home.path)} {
			b = appendCount(b, n)
		}
		for _, s := range r.home.path {
			if s.field == "" {
				b = appendCount(b, 2*s.index)
			} else {
				b = appendCount(b, 2*number(s.field)+1)
			}
		}
		b = append(appendCount(b, len(r.content)), r.content...)
	}
	return append(append(appendCount(out, len(numbers)), names...), b...)
}

// ErrMalformed is for bytes that Encode cannot have written.
var ErrMalformed = errors.New("its content is malformed")

// A reader takes bytes apart. Once they prove malformed, it gives only zeros.
type reader struct {
	rest []byte
	bad  bool
}

func (r *reader) fail() { r.rest, r.bad = nil, true }

func (r *reader) uvarint() uint64 {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 {
		r.fail()
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

// below reads a number that must be less than limit.
func (r *reader) below(limit int) int {
	n := r.uvarint()
	if n >= uint64(limit) {
		r.fail()
		return 0
	}
	return int(n)
}

// count reads the length of a list whose items take at least size bytes each.
func (r *reader) count(size int) int { return r.below((len(r.rest)-1)/size + 1) }

func (r *reader) bytes(n int) []byte {
	if n > len(r.rest) {
		r.fail()
		return make([]byte, 8)
	}
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) text() []byte { return r.bytes(r.count(1)) }

func parseDocument(data []byte, holders int) (*document, error) {
	r, d := &reader{rest: data}, &document{}
	names := make([]string, r.count(1))
	for i := range names {
		names[i] = string(r.text())
	}
	name := func(n int) string {
		if n >= len(names) {
			r.fail()
			return ""
		}
		return names[n]
	}
	list := func() []string {
		all := make([]string, r.count(1))
		for i := range all {
			all[i] = name(r.below(len(names)))
		}
		return all
	}
	d.shapes = make([][]string, r.count(1))
	for i := range d.shapes {
		d.shapes[i] = list()
	}
	d.allocations = make([]int, r.count(1))
	for i := range d.allocations {
		d.allocations[i] = r.below(MaxMemory + 1)
	}
	d.resources = make([]savedResource, r.count(4))
	for i := range d.resources {
		resource := &d.resources[i]
		resource.steady = r.below(2) == 1
		resource.places = make([]place, r.below(mostPlaces+1))
		for j := range resource.places {
			resource.places[j] = place{r.below(holders), list()}
		}
	}
	d.records = make([]record, r.count(8))
	for i := range d.records {
		b := &d.records[i]
		b.form, b.name = savedForm(r.below(int(savedBox)+1)), name(r.below(len(names)))
		b.length, b.capacity = r.below(MaxMemory+1), r.below(MaxMemory+1)
		b.home.in = homeKind(r.below(int(inAllocation) + 1))
		b.home.index = r.below([...]int{alone: 1, inRoot: len(d.records), inSystem: holders, inAllocation: len(d.allocations)}[b.home.in])
		b.home.path = make([]step, r.count(1))
		for j := range b.home.path {
			if n := r.below(2*MaxMemory + 2); n%2 == 0 {
				b.home.path[j].index = n / 2
			} else {
				b.home.path[j].field = name(n / 2)
			}
		}
		b.content = r.text()
		if !b.valid() {
			r.fail()
		}
	}
	if r.bad || len(r.rest) > 0 {
		return nil, ErrMalformed
	}
	return d, nil
}

func (b *record) valid() bool {
	switch b.form {
	case savedRoot, savedEncodedRoot:
		return b.home.in == inSystem
	case savedVariable, savedBox:
		return b.length == 1 && b.capacity == 1
	default:
		return b.length <= b.capacity && b.length <= len(b.content)
	}
}

// knownTypes returns by name the types that an interface may hold. A name that
// two types share is there, with a nil type.
func knownTypes(ps plans, holders []Holder) map[string]reflect.Type {
	known, visited := map[string]reflect.Type{}, map[*plan]bool{}
	note := func(name string, t reflect.Type) {
		if other, ok := known[name]; ok && other != t {
			t = nil
		}
		known[name] = t
	}
	var visit func(p *plan)
	visit = func(p *plan) {
		if visited[p] || p.kind > interfaceKind {
			return
		}
		visited[p] = true
		note(p.name, p.typ)
		note("*"+p.name, reflect.PointerTo(p.typ))
		if p.kind >= arrayKind && p.kind <= mapKind {
			visit(ps.target(p))
		}
		for _, f := range p.fields {
			visit(f.plan)
		}
	}
	for _, basic := range []any{
		false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), float32(0), 0.0,
		rand.PCG{}, rand.ChaCha8{}, // for a game's own rand.Rand
	} {
		visit(ps.of(reflect.TypeOf(basic)))
	}
	for _, h := range holders {
		for _, r := range h.Roots {
			if r.plan != nil {
				visit(r.plan)
			}
		}
		for _, t := range h.Types {
			visit(ps.of(t))
		}
	}
	return known
}

func sliceCapacity(at unsafe.Pointer) int { return *(*int)(unsafe.Add(at, 2*wordSize)) }
