package state

import (
	"encoding/binary"
	"errors"
	"strings"
	"unsafe"
)

// This file has what Encode and Decode share. docs/formats.md gives the format.

const (
	// MaxEncoded is the most bytes that all the documents of a save may have.
	MaxEncoded = 16 << 20
	// MaxMemory is the most that a decoded state may take, spare capacity included.
	MaxMemory = 256 << 20
)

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
	tagUnsaved // a snapshot whose content was not saved
	tagSnapshot
	tagMarshalled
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
	// The last two are what a Start hook left. In memory, each has its plain form and an origin.
	savedStartVariable
	savedStartMap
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

func fieldName(stored string) (name string, embedded bool) {
	return strings.CutPrefix(stored, embeddedMark)
}

// A record is a block, as it is stored.
type record struct {
	form savedForm
	name string // of a root, or of a box's type
	// home is where a variable or a slice lies. For a root, its index is the holder.
	home             home
	length, capacity int
	content          []byte
	origin           int // for a variable or a map that a Start hook left, one more than the resource that says where
}

// A savedResource says how a load is to find something that the state leads to.
type savedResource struct {
	kind   resourceKind
	places []savedPlace
	name   string
	label  label
}

type resourceKind uint8

const (
	inStateOfVersion1 resourceKind = iota // its places are in the state, so they may hold something else
	outsideOfVersion1
	byPlace
	byName
	madeByStart // it is state, and is loaded in place, so that whatever else points at it stays right
)

type savedPlace struct {
	place
	trust trust
}

// A trust says how far a place can be relied on to hold the same thing in another run.
type trust uint8

const (
	byFields     trust = iota // only fields and keys lead to it, outside the state
	byIndex                   // a table's entries may have moved
	byStart                   // it is what the system started with, which may have been passed in
	byStartAlone              // the same, but it has changed since, so its label is of no use
)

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
		b = appendCount(appendCount(b, int(r.kind)), len(r.places))
		for _, p := range r.places {
			b = appendCount(b, p.holder)
			list(p.steps)
			b = appendCount(b, int(p.trust))
		}
		b = appendCount(b, number(r.name))
		b = binary.LittleEndian.AppendUint64(b, uint64(r.label.text)<<32|uint64(r.label.whole))
	}
	b = appendCount(b, len(d.records))
	for _, r := range d.records {
		if r.origin > 0 {
			r.form = map[savedForm]savedForm{savedVariable: savedStartVariable, savedMap: savedStartMap}[r.form]
		}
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
		if r.origin > 0 {
			b = appendCount(b, r.origin-1)
		}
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
		resource.kind = resourceKind(r.below(int(madeByStart) + 1))
		resource.places = make([]savedPlace, r.below(min(mostPlaces, len(r.rest))+1))
		for j := range resource.places {
			resource.places[j].place = place{r.below(holders), list()}
			if resource.kind >= byPlace {
				resource.places[j].trust = trust(r.below(int(byStartAlone) + 1))
			}
		}
		if resource.kind >= byPlace {
			resource.name = name(r.below(len(names)))
			sums := binary.LittleEndian.Uint64(r.bytes(8))
			resource.label = label{uint32(sums), uint32(sums >> 32)}
		}
	}
	d.records = make([]record, r.count(8))
	for i := range d.records {
		b := &d.records[i]
		b.form, b.name = savedForm(r.below(int(savedStartMap)+1)), name(r.below(len(names)))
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
		if b.content = r.text(); b.form >= savedStartVariable {
			b.form, b.origin = [...]savedForm{savedVariable, savedMap}[b.form-savedStartVariable], 1+r.below(len(d.resources))
		}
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

func sliceCapacity(at unsafe.Pointer) int { return *(*int)(unsafe.Add(at, 2*wordSize)) }
