package state

import (
	"encoding/binary"
	"errors"
	"reflect"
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

// A variable or a map that a Start hook left is stored with one of these forms.
const (
	startVariableForm = boxForm + 1 + iota
	startMapForm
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

// A record is a block, as it is stored.
type record struct {
	form form
	name string // of a root, or of a box's type
	// home is where a variable or a slice lies. For a root, its index is the holder.
	home             home
	length, capacity int
	content          []byte
	origin           int // for a variable or a map that a Start hook left, one more than the resource that says where

	// These are for a load. The first is where the block is, with its capacity as its count.
	placed  extent
	entries unsafe.Pointer // of a map, which go in once they are whole
}

// A savedResource says how a load is to find something that the state leads to.
type savedResource struct {
	kind   resourceKind
	places []savedPlace
	name   string
	label  label         // zero if it is of no use
	found  reflect.Value // by a load, unless it is the zero Value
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
	// unsteady is set if it may hold another thing in another run. A table's entries may
	// have moved, and what the state started with may have been passed in.
	unsteady bool
}

// A document is an encoded state, with the values of its blocks still as bytes.
type document struct {
	shapes      [][]string // the field names of each struct type
	allocations []int      // the number of elements in each
	resources   []savedResource
	blocks      []record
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
			b = append(b, map[bool]byte{true: 1}[p.unsteady])
		}
		b = appendCount(b, number(r.name))
		b = binary.LittleEndian.AppendUint64(b, uint64(r.label.text)<<32|uint64(r.label.whole))
	}
	b = appendCount(b, len(d.blocks))
	for _, r := range d.blocks {
		if r.origin > 0 {
			r.form = [...]form{variableForm: startVariableForm, mapForm: startMapForm}[r.form]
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

// A failure ends the reading of a document. It is raised as a panic, which Decode recovers.
type failure struct{ error }

// expect ends the reading unless a condition holds, as it does for all that Encode writes.
func expect(wellFormed bool) {
	if !wellFormed {
		panic(failure{ErrMalformed})
	}
}

// item returns the item of a list that a number in a document stands for.
func item[T any](list []T, n uint64) *T {
	expect(n < uint64(len(list)))
	return &list[n]
}

// A reader is the bytes that have yet to be read.
type reader []byte

func (r *reader) uvarint() uint64 {
	n, size := binary.Uvarint(*r)
	expect(size > 0)
	*r = (*r)[size:]
	return n
}

// below reads a number that must be less than limit.
func (r *reader) below(limit int) int {
	n := r.uvarint()
	expect(n < uint64(limit))
	return int(n)
}

func (r *reader) bytes(n uint64) (taken []byte) {
	expect(n <= uint64(len(*r)))
	taken, *r = (*r)[:n:n], (*r)[n:]
	return taken
}

// readList reads a list whose items take at least size bytes each.
func readList[T any](r *reader, size int, read func() T) []T {
	list := make([]T, r.below((len(*r)-1)/size+1))
	for i := range list {
		list[i] = read()
	}
	return list
}

func parseDocument(r reader, holders int) (d document) {
	names := readList(&r, 1, func() string { return string(r.bytes(r.uvarint())) })
	name := func() string { return *item(names, r.uvarint()) }
	d.shapes = readList(&r, 1, func() []string { return readList(&r, 1, name) })
	d.allocations = readList(&r, 1, func() int { return r.below(MaxMemory + 1) })
	d.resources = readList(&r, 4, func() (resource savedResource) {
		resource.kind = resourceKind(r.below(int(madeByStart) + 1))
		resource.places = readList(&r, 2, func() savedPlace {
			return savedPlace{place{r.below(holders), readList(&r, 1, name)}, resource.kind >= byPlace && r.uvarint() > 0}
		})
		if expect(len(resource.places) <= mostPlaces); resource.kind >= byPlace {
			resource.name = name()
			resource.label = label{binary.LittleEndian.Uint32(r.bytes(4)), binary.LittleEndian.Uint32(r.bytes(4))}
		}
		return resource
	})
	d.blocks = readList(&r, 8, func() (b record) {
		b.form, b.name = form(r.below(int(startMapForm)+1)), name()
		b.length, b.capacity = r.below(MaxMemory+1), r.below(MaxMemory+1)
		b.home.in = homeKind(r.below(int(inAllocation) + 1))
		// The number of blocks is not known yet, so a root's is checked when it is used.
		b.home.index = r.below([...]int{alone: 1, inRoot: MaxEncoded, inSystem: holders, inAllocation: len(d.allocations)}[b.home.in])
		b.home.path = readList(&r, 1, func() step {
			n := r.below(2*MaxMemory + 2)
			if n%2 == 0 {
				return step{index: n / 2}
			}
			return step{field: *item(names, uint64(n/2))}
		})
		if b.content = r.bytes(r.uvarint()); b.form >= startVariableForm {
			b.form, b.origin = [...]form{startVariableForm: variableForm, startMapForm: mapForm}[b.form], 1+r.below(len(d.resources))
		}
		expect(b.valid())
		return b
	})
	expect(len(r) == 0)
	return d
}

func (b *record) valid() bool {
	switch b.form {
	case rootForm, encodedForm:
		return b.home.in == inSystem
	case variableForm, boxForm:
		return b.length == 1 && b.capacity == 1
	default:
		return b.length <= b.capacity && b.length <= len(b.content)
	}
}
