package state

import (
	"bytes"
	"cmp"
	"fmt"
	"sort"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// A Difference is the first field in which two states differ.
type Difference struct {
	// Root is the index of the field's root.
	Root int
	Path string
	// Was is the field's value in the copy, and Is its live value, both in short.
	Was, Is string
}

func (d *Difference) String() string { return fmt.Sprintf("%s was %s, and is %s", d.Path, d.Was, d.Is) }

// Diff compares the live state with a copy, of as many roots, and returns nil if they
// would have the same hash. It goes by content, so the two may be at different
// addresses, and it changes neither. Floats are compared by their bits.
func (w *Walker) Diff(c *Copy, roots []Root) (*Difference, error) {
	w.describe(c.roots, c)
	w.stream, w.earlier = w.earlier, w.stream
	w.describe(roots)
	if w.err != nil || bytes.Equal(w.stream, w.earlier) {
		return nil, w.err
	}
	offset := 0
	for offset < min(len(w.stream), len(w.earlier)) && w.stream[offset] == w.earlier[offset] {
		offset++
	}
	// The two descriptions agree up to the offset, so it is in the same field of both.
	d := &Difference{}
	d.Root, d.Path, d.Is = w.fieldAt(offset)
	w.describe(c.roots, c)
	_, _, d.Was = w.fieldAt(offset)
	return d, nil
}

// fieldAt returns the field that an offset in the stream describes, and its value.
func (w *Walker) fieldAt(offset int) (root int, path, value string) {
	if offset >= len(w.stream) {
		return len(w.roots) - 1, w.roots[len(w.roots)-1].Name, "shorter"
	}
	if sums := len(w.stream) - 8*len(w.later); offset >= sums {
		n := (offset - sums) / 8
		return int(w.blocks[w.later[n]].root), w.path(w.later[n], nil), fmt.Sprintf("a map with the sum %x", w.stream[sums+8*n:][:4])
	}
	i := sort.Search(len(w.blocks), func(i int) bool { return w.blocks[i].start > offset }) - 1
	b := w.blocks[i]
	offset -= b.start
	if b.form == encodedForm {
		sum := uint32(xxhash.Sum64(bytesAt(b.content, uintptr(b.length))))
		return int(b.root), w.path(i, nil), fmt.Sprintf("%d bytes with the sum %08x", b.length, sum)
	}
	if b.form == mapForm {
		if offset < 8 {
			return int(b.root), w.path(i, nil), fmt.Sprintf("of length %d", b.length)
		}
		offset -= 8
	}
	w.inside = i
	p, at := w.narrow(b.elem(), b.content, offset)
	return int(b.root), w.path(i, at), w.showField(p, at)
}

// narrow returns the innermost field at an offset in the description of an array
// of values. It measures the fields by describing them again.
func (w *Walker) narrow(p *plan, at unsafe.Pointer, offset int) (*plan, unsafe.Pointer) {
	for length := w.measure(p, at); offset >= length; length = w.measure(p, at) {
		offset, at = offset-length, p.index(at, 1)
	}
	if p.kind == arrayKind {
		return w.narrow(p.elem, at, offset)
	}
	for _, f := range p.fields {
		length := w.measure(f.plan, unsafe.Add(at, f.offset))
		if offset < length {
			return w.narrow(f.plan, unsafe.Add(at, f.offset), offset)
		}
		offset -= length
	}
	return p, at
}

func (w *Walker) measure(p *plan, at unsafe.Pointer) int {
	start := len(w.stream)
	w.describeValues(p, at, 1)
	length := len(w.stream) - start
	w.stream = w.stream[:start]
	return length
}

func (w *Walker) showField(p *plan, at unsafe.Pointer) string {
	switch p.kind {
	case sliceKind:
		if sliceLength(at) > 0 && p.elem.followed {
			if to := w.follow(p, at); w.blocks[to].link != at {
				return "the same slice as " + w.path(to, nil)
			}
		}
		return fmt.Sprintf("of length %d", sliceLength(at))
	case interfaceKind:
		held := w.held(p, at)
		if held == nil {
			return "nil"
		}
		if held.inWord {
			return fmt.Sprintf("a %s (%s)", held.name, w.showField(held, unsafe.Pointer(dataWord(at))))
		}
		return "a " + held.name
	case pointerKind, mapKind:
		switch to := w.follow(p, at); {
		case to == toNothing:
			return "nil"
		case to == toForeign:
			return "a system"
		case w.blocks[to].link == at:
			return "a " + p.name + " of its own"
		default:
			return "the same as " + w.path(to, nil)
		}
	case codeKind:
		return cmp.Or(w.check(p, at), "nil")
	default:
		return p.show(at)
	}
}
