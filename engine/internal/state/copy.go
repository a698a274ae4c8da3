package state

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"
)

// A Copy is the content that a state's blocks had at one moment. The zero Copy
// is empty. Capturing into a Copy again reuses its memory.
type Copy struct {
	roots  []Root
	blocks []savedBlock
	// content holds the blocks' bytes, in which the garbage collector does not see
	// the pointers. Each of them is therefore listed in pointers too.
	content  []byte
	pointers []savedPointer
	unsaved  []unsafe.Pointer
	foreign  map[extent]bool
	index    map[extent]int // of blocks; made when first needed
}

type savedBlock struct {
	extent
	form           form
	root           int
	offset, length int
}

type savedPointer struct {
	at    *unsafe.Pointer // nil if the pointer is in a map's entry or in a box
	value unsafe.Pointer
}

// Capture copies the state into c. After an error, c is empty.
func (w *Walker) Capture(c *Copy, roots []Root) error {
	c.Reset()
	c.roots = append(c.roots, roots...)
	w.begin(roots, nil)
	for i := range roots {
		for w.addRoot(i); w.next < len(w.blocks) && w.err == nil; w.next++ {
			w.captureBlock(c, w.open(w.next))
		}
	}
	if w.err != nil {
		c.Reset()
	}
	return w.err
}

// Reset empties the copy, and lets go of all that it kept alive.
func (c *Copy) Reset() {
	clear(c.roots)
	clear(c.blocks)
	clear(c.pointers)
	clear(c.unsaved)
	clear(c.foreign)
	clear(c.index)
	c.roots, c.blocks, c.content, c.pointers = c.roots[:0], c.blocks[:0], c.content[:0], c.pointers[:0]
	c.unsaved = c.unsaved[:0]
}

// Unsaved returns the state's references of the type [Walker.Unsaved], which the
// copy keeps alive.
func (c *Copy) Unsaved() []unsafe.Pointer { return c.unsaved }

// A Room is how long the lists of a copy are.
type Room struct{ roots, blocks, content, pointers int }

// Room returns what the copy needed.
func (c *Copy) Room() Room {
	return Room{len(c.roots), len(c.blocks), len(c.content) + 8, len(c.pointers)}
}

// Reserve gives a new copy the room that one of a like state needed. Growing bit by
// bit would leave it with up to twice that, and as much again in garbage.
func (c *Copy) Reserve(r Room) {
	if c.content == nil {
		c.roots, c.blocks = make([]Root, 0, r.roots), make([]savedBlock, 0, r.blocks)
		c.content, c.pointers = make([]byte, 0, (r.content+7)&^7), make([]savedPointer, 0, r.pointers)
	}
}

// Size returns the bytes that the copy itself takes. It also keeps the blocks
// alive, which at worst takes about as much again.
func (c *Copy) Size() int {
	return cap(c.content) + cap(c.unsaved)*int(wordSize) + cap(c.roots)*int(unsafe.Sizeof(Root{})) +
		cap(c.blocks)*int(unsafe.Sizeof(savedBlock{})) + cap(c.pointers)*int(unsafe.Sizeof(savedPointer{}))
}

func (w *Walker) captureBlock(c *Copy, b block) {
	if b.form == encodedForm {
		c.addBlock(b)
		c.content = append(c.content, bytesAt(b.content, uintptr(b.length))...)
		return
	}
	elem := b.elem()
	if !elem.plain() {
		inPlace := b.form == variableForm || b.form == sliceForm
		for i := range b.length {
			w.captureLinks(c, elem, elem.index(b.content, i), inPlace)
		}
	}
	if b.form == boxForm {
		return
	}
	size := uintptr(b.length) * elem.size
	offset := c.addBlock(b)
	if !elem.gaps {
		c.content = append(c.content, bytesAt(b.content, size)...)
		return
	}
	c.content = append(c.content, make([]byte, size)...)
	elem.copyValues(c.at(offset), b.content, b.length)
}

// addBlock lists a block whose content comes next, and returns its offset.
func (c *Copy) addBlock(b block) int {
	offset := (len(c.content) + 7) &^ 7
	c.content = slices.Grow(c.content, 8)[:offset]
	c.blocks = append(c.blocks, savedBlock{b.extent, b.form, b.root, offset, b.length})
	return offset
}

// at returns the address of an offset in the content. An empty block may lie at
// the very end, which is not an address to hand to the garbage collector.
func (c *Copy) at(offset int) unsafe.Pointer {
	if offset == len(c.content) {
		offset = 0
	}
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(c.content)), offset)
}

// captureLinks notes the pointers in one value, and adds the blocks they lead to.
func (w *Walker) captureLinks(c *Copy, p *plan, value unsafe.Pointer, inPlace bool) {
	for _, link := range p.links {
		p, at := link.plan, unsafe.Add(value, link.offset)
		switch p.kind {
		case arrayKind:
			for i := range p.typ.Len() {
				w.captureLinks(c, p.elem, p.elem.index(at, i), inPlace)
			}
			continue
		case refusedKind:
			w.check(p, at)
			continue
		case nilOnlyKind:
			w.check(p, at)
		case referenceKind:
			if w.renewing && p.size == wordSize {
				w.renew((*unsafe.Pointer)(at))
			}
			if to := *(*unsafe.Pointer)(at); to != nil && p.typ == w.Unsaved {
				c.unsaved = append(c.unsaved, to)
			}
		case pointerKind, sliceKind, mapKind:
			if w.follow(p, at) == toForeign && p.kind == pointerKind {
				c.noteForeign(extent{*(*unsafe.Pointer)(at), p.elem, 1})
			}
		case interfaceKind:
			if held := w.held(p, at); held != nil && held.inWord {
				w.captureLinks(c, held, unsafe.Pointer(dataWord(at)), false)
			} else if held != nil && !held.plain() {
				w.add(extent{*dataWord(at), held, 1}, boxForm, at)
			}
		}
		c.notePointer((*unsafe.Pointer)(at), inPlace)
		if p.size == 2*wordSize && p.kind != stringKind { // an interface
			c.notePointer(dataWord(at), inPlace)
		}
	}
}

func (c *Copy) notePointer(at *unsafe.Pointer, inPlace bool) {
	if inPlace {
		c.pointers = append(c.pointers, savedPointer{at, *at})
	} else if *at != nil {
		c.pointers = append(c.pointers, savedPointer{nil, *at})
	}
}

func (c *Copy) noteForeign(e extent) {
	if c.foreign == nil {
		c.foreign = map[extent]bool{}
	}
	c.foreign[e] = true
}

// copyValues copies the bytes of count values, but for the fields left out.
func (p *plan) copyValues(to, from unsafe.Pointer, count int) {
	if !p.gaps {
		copy(bytesAt(to, uintptr(count)*p.size), bytesAt(from, uintptr(count)*p.size))
		return
	}
	for i := range count {
		for _, span := range p.spans {
			to, from := unsafe.Add(p.index(to, i), span.offset), unsafe.Add(p.index(from, i), span.offset)
			if array := span.plan; array != nil {
				array.elem.copyValues(to, from, array.typ.Len())
			} else {
				copy(bytesAt(to, span.size), bytesAt(from, span.size))
			}
		}
	}
}

// Restore writes every block back to where it was. It may be called any number
// of times, and in any order with other copies. Only an [Encoded] root can fail.
func (c *Copy) Restore() error {
	// The garbage collector must see each pointer change, so they are assigned
	// first. Copying the bytes then changes only what is not a pointer.
	for _, p := range c.pointers {
		if p.at != nil && *p.at != p.value {
			*p.at = p.value
		}
	}
	var failed error
	for i := range c.blocks {
		switch b := &c.blocks[i]; b.form {
		case mapForm:
			b.fillMap(c.at(b.offset))
		case encodedForm:
			root := c.roots[b.root]
			if err := root.encoded.UnmarshalBinary(c.content[b.offset:][:b.length:b.length]); err != nil {
				failed = errors.Join(failed, fmt.Errorf("restoring %s: %w", root.Name, err))
			}
		default:
			b.plan.copyValues(b.at, c.at(b.offset), b.length)
		}
	}
	return failed
}

func (b *savedBlock) fillMap(entries unsafe.Pointer) {
	m, entry := b.plan.value(unsafe.Pointer(&b.at)), b.plan.elem
	m.Clear()
	for i := range b.length {
		pair := entry.value(entry.index(entries, i))
		m.SetMapIndex(pair.Field(0), pair.Field(1))
	}
}

// find returns the saved content of a block.
func (c *Copy) find(b *block) (content unsafe.Pointer, length int) {
	saved := c.blocks[c.indexed()[identity(b.extent, b.form, b.root)]]
	return c.at(saved.offset), saved.length
}

// has reports whether the copy has a block.
func (c *Copy) has(e extent) bool {
	_, ok := c.indexed()[e]
	return ok
}

func (c *Copy) indexed() map[extent]int {
	if len(c.index) == 0 {
		if c.index == nil {
			c.index = map[extent]int{}
		}
		for i, saved := range c.blocks {
			c.index[identity(saved.extent, saved.form, saved.root)] = i
		}
	}
	return c.index
}

// identity tells blocks apart. An encoded root has no address, only its number.
func identity(e extent, f form, root int) extent {
	if f == encodedForm {
		return extent{count: root}
	}
	return e
}
