package state

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

// longestPath is the most links that a path spells out. A linked list would
// otherwise fill the screen.
const longestPath = 12

// path names the field at an address in a block's content, as Go would, starting
// from the root's name. With a nil address, it names the block.
func (w *Walker) path(i int, at unsafe.Pointer) string {
	root := w.roots[w.blocks[i].root]
	var steps []string
	for ; i >= 0; i, at = int(w.blocks[i].parent), w.blocks[i].link {
		if at != nil {
			steps = append(steps, w.blocks[i].pathTo(at))
		}
	}
	slices.Reverse(steps)
	if len(steps) > longestPath {
		steps = slices.Replace(steps, longestPath/2, len(steps)-longestPath/2, ".(…)")
	}
	return strings.TrimPrefix(root.Name+strings.Join(steps, ""), ".")
}

// pathTo names the field at an address, within the block alone.
func (b *block) pathTo(at unsafe.Pointer) string {
	elem, offset := b.elem(), uintptr(at)-uintptr(b.content)
	if elem.size == 0 {
		return ""
	}
	i, offset := int(offset/elem.size), offset%elem.size
	switch b.form {
	case sliceForm:
		return "[" + strconv.Itoa(i) + "]" + elem.pathTo(offset)
	case mapForm:
		key, value := elem.fields[0], elem.fields[1]
		path := "[" + key.plan.show(elem.index(b.content, i)) + "]"
		if offset >= value.offset {
			path += value.plan.pathTo(offset - value.offset)
		}
		return path
	default:
		return elem.pathTo(offset)
	}
}

// pathTo names the innermost field at an offset in a value.
func (p *plan) pathTo(offset uintptr) string {
	if p.kind == arrayKind && p.elem.size > 0 {
		return fmt.Sprintf("[%d]%s", offset/p.elem.size, p.elem.pathTo(offset%p.elem.size))
	}
	for _, f := range p.fields {
		if offset >= f.offset && offset < f.offset+f.size {
			return "." + f.name + f.plan.pathTo(offset-f.offset)
		}
	}
	return ""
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

// stepsTo extends a path to the value of a wanted type at an offset in this type.
func (p *plan) stepsTo(path []step, offset uintptr, wanted *plan) ([]step, bool) {
	if p.typ == wanted.typ {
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
	return nil, false
}

// embeddedMark starts the stored name of an embedded field.
const embeddedMark = "+"

func (f *part) storedName() string {
	if f.embedded {
		return embeddedMark + f.name
	}
	return f.name
}
