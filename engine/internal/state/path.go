package state

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

// A step goes to a root, into a field or, if there is neither, to an element of an array.
type step struct {
	field string
	index int
	root  bool
}

// The steps that are not the names of fields. An index or a map's key is in square brackets.
const (
	systemStep  = "system"
	rootStep    = "root " // and its name
	targetStep  = "*"     // of a pointer or an interface
	addressStep = "&"
)

func (s step) String() string {
	switch {
	case s.root:
		return rootStep + s.field
	case s.field == "":
		return "[" + strconv.Itoa(s.index) + "]"
	}
	return s.field
}

// A place is a way from a system to one of the things that it holds.
type place struct {
	holder int
	steps  []string
}

// String spells the place as Go would, without its system.
func (p place) String() (path string) {
	for i, step := range p.steps {
		switch name := strings.TrimPrefix(strings.TrimPrefix(step, rootStep), embeddedMark); {
		case i == 0 && step == systemStep, step == targetStep, step == addressStep:
		case strings.HasPrefix(step, "["):
			path += step
		default:
			path = join(path, name)
		}
	}
	return path
}

// longestPath is the most steps that a path spells out. A linked list would
// otherwise fill the screen.
const longestPath = 16

// path names the field at an address in a block's content, as Go would, starting
// from the root's name. With a nil address, it names the block.
func (w *Walker) path(i int, at unsafe.Pointer) string {
	root := w.roots[w.blocks[i].root]
	var steps []string
	for ; i >= 0; i, at = int(w.blocks[i].parent), w.blocks[i].link {
		for _, step := range slices.Backward(w.blocks[i].stepsTo(at)) {
			steps = append(steps, step.String())
		}
	}
	steps = append(steps, rootStep+root.Name)
	if slices.Reverse(steps); len(steps) > longestPath {
		steps = slices.Replace(steps, longestPath/2, len(steps)-longestPath/2, "(…)")
	}
	return place{steps: steps}.String()
}

// stepsTo returns the way to the innermost field at an address, within the block alone.
func (b *block) stepsTo(at unsafe.Pointer) []step {
	elem, offset := b.elem(), uintptr(at)-uintptr(b.content)
	if at == nil || elem.size == 0 {
		return nil
	}
	i := int(offset / elem.size)
	steps, _ := elem.stepsTo(nil, offset%elem.size, nil)
	if b.form == sliceForm {
		return slices.Insert(steps, 0, step{index: i})
	}
	if b.form == mapForm { // The first step is to the entry's key or its value.
		steps[0].field = "[" + elem.fields[0].plan.show(elem.index(b.content, i)) + "]"
	}
	return steps
}

// show gives the value at an address in short. It follows no pointers.
func (p *plan) show(at unsafe.Pointer) string {
	const longest = 40
	switch {
	case p.kind == stringKind:
		text := *(*string)(at)
		if len(text) > longest {
			return fmt.Sprintf("%q… (%d bytes)", text[:longest], len(text))
		}
		return strconv.Quote(text)
	case p.plain():
		return fmt.Sprint(p.value(at))
	default:
		return "a " + p.name
	}
}

// stepsTo extends a path to the value of a wanted type at an offset in this type. If there
// is none, it returns false, and the path to the innermost field there.
func (p *plan) stepsTo(path []step, offset uintptr, wanted reflect.Type) ([]step, bool) {
	if p.typ == wanted {
		return path, offset == 0
	}
	if p.kind == arrayKind && p.size > 0 {
		return p.elem.stepsTo(append(path, step{index: int(offset / p.elem.size)}), offset%p.elem.size, wanted)
	}
	for _, f := range p.fields {
		if offset >= f.offset && offset < f.offset+f.size {
			return f.plan.stepsTo(append(path, step{field: f.storedName()}), offset-f.offset, wanted)
		}
	}
	return path, false
}

// embeddedMark starts the stored name of an embedded field.
const embeddedMark = "+"

func (f *part) storedName() string {
	if f.embedded {
		return embeddedMark + f.name
	}
	return f.name
}
