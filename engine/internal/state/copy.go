package state

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"unsafe"
)

// A Copy is the content that a state's blocks had at one moment. The zero Copy
// is empty. Capturing into a Copy again reuses its memory.
type Copy struct {
	// Limit, unless 0, is the most bytes of state that the copy takes. More is an error.
	Limit int

	roots  []Root
	blocks []savedBlock
	// content holds the blocks' bytes, in which the garbage collector does not see
	// the pointers. Each of them is therefore listed in pointers too.
	content  []byte
	pointers []savedPointer
	foreign  map[extent]bool

	// The rest is for saves, which are encoded when the live state has moved on.
	snapshots  []HeldSnapshot
	references []referent
	marshalled map[shallowValue][]byte

	indexing sync.Mutex     // A save reads the copy from another goroutine.
	index    map[extent]int // of blocks; made when first needed
}

// A HeldSnapshot is one of the state's pointers of the type [Walker.Snapshot].
type HeldSnapshot struct {
	Pointer unsafe.Pointer
	// List is the same for all the elements of a list, and differs from list to list.
	List uint64
}

// A shallowValue is a value's own bytes. At one moment, those decide all that it leads to.
type shallowValue struct {
	plan  *plan
	bytes string
}

func (p *plan) shallow(at unsafe.Pointer) shallowValue {
	bytes := make([]byte, p.size)
	p.copyValues(unsafe.Pointer(unsafe.SliceData(bytes)), at, 1)
	return shallowValue{p, string(bytes)}
}

type savedBlock struct {
	extent
	form           form
	offset, length int
}

type savedPointer struct {
	at    *unsafe.Pointer // nil if the pointer is in a map's entry or in a box
	value unsafe.Pointer
}

// Capture copies the state into c. After an error, c is empty.
func (w *Walker) Capture(c *Copy, roots []Root) error {
	// The two long lists are cleared only where they are not written again.
	blocks, pointers := c.blocks, c.pointers
	c.blocks, c.pointers = blocks[:0], pointers[:0]
	c.Reset()
	c.roots = append(c.roots, roots...)
	w.begin(roots)
	for i := range roots {
		for w.addRoot(i); w.next < len(w.blocks) && w.err == nil; w.next++ {
			w.captureBlock(c, w.next)
		}
	}
	clear(blocks[min(len(c.blocks), len(blocks)):])
	clear(pointers[min(len(c.pointers), len(pointers)):])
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
	clear(c.snapshots)
	clear(c.references)
	clear(c.marshalled)
	clear(c.foreign)
	clear(c.index)
	c.roots, c.blocks, c.content, c.pointers = c.roots[:0], c.blocks[:0], c.content[:0], c.pointers[:0]
	c.snapshots, c.references = c.snapshots[:0], c.references[:0]
}

// Snapshots returns the game's snapshots that the state holds, which the copy keeps alive.
func (c *Copy) Snapshots() []HeldSnapshot { return c.snapshots }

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
	return cap(c.content) + cap(c.roots)*int(unsafe.Sizeof(Root{})) +
		cap(c.snapshots)*int(unsafe.Sizeof(HeldSnapshot{})) + cap(c.references)*int(unsafe.Sizeof(referent{})) +
		cap(c.blocks)*int(unsafe.Sizeof(savedBlock{})) + cap(c.pointers)*int(unsafe.Sizeof(savedPointer{}))
}

func (w *Walker) captureBlock(c *Copy, i int) {
	elem, content, length := w.open(i)
	e, form, size := w.blocks[i].extent, w.blocks[i].form, uintptr(length)
	if form != encodedForm {
		size *= elem.size
	}
	if c.Limit > 0 && len(c.content)+int(size) > c.Limit {
		w.refuse(nil, fmt.Sprintf("with it, the state takes more than the limit of %d MiB of memory", c.Limit>>20))
		return
	}
	if form != encodedForm && !elem.plain() {
		for j := range length {
			w.captureLinks(c, elem, elem.index(content, j), form != mapForm && form != boxForm)
		}
	}
	if form == boxForm {
		return
	}
	offset := (len(c.content) + 7) &^ 7
	c.content = slices.Grow(c.content, 8+int(size))[:offset+int(size)]
	c.blocks = append(c.blocks, savedBlock{e, form, offset, length})
	if form == encodedForm || !elem.gaps {
		copy(c.content[offset:], bytesAt(content, size))
	} else {
		elem.copyValues(c.at(offset), content, length)
	}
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
	for i := range p.links {
		link := &p.links[i]
		p, at := link.plan, unsafe.Add(value, link.offset)
		switch p.kind {
		case arrayKind:
			for j := range p.length {
				w.captureLinks(c, p.elem, p.elem.index(at, j), inPlace)
			}
			continue
		case structKind:
			w.captureMarshalled(c, p, at)
			continue
		case refusedKind:
			w.check(p, at)
			continue
		case codeKind:
			w.check(p, at)
		case referenceKind:
			w.captureReference(c, link, at)
		case pointerKind, sliceKind, mapKind:
			if p.constant {
				w.captureReference(c, link, at)
			} else if w.follow(p, at) == toForeign && p.kind == pointerKind && p.elem.size > 0 {
				c.noteForeign(p, *(*unsafe.Pointer)(at))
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

func (w *Walker) captureReference(c *Copy, link *part, at unsafe.Pointer) {
	to := (*unsafe.Pointer)(at)
	if w.renewing && link.size == wordSize {
		*to = w.renewed(*to)
	}
	switch {
	case *to == nil:
	case link.plan.typ == w.Snapshot:
		c.snapshots = append(c.snapshots, HeldSnapshot{*to, w.listOf(link, at)})
	default:
		// Most entities refer to what those just before them do.
		if r := w.referent(link.plan, at); !slices.Contains(c.references[max(len(c.references)-4, 0):], r) {
			c.references = append(c.references, r)
		}
	}
}

// listOf sums up the last few fields on the way to a link in the open block. More
// of them would make each node of a linked list a list of its own.
func (w *Walker) listOf(link *part, at unsafe.Pointer) uint64 {
	const fields, oddFactor = 4, 0x9e3779b97f4a7c15
	sum := uint64(w.root)<<32 + uint64(link.offset)
	for i, n := w.inside, 0; i >= 0 && n < fields; i, at, n = int(w.blocks[i].parent), w.blocks[i].link, n+1 {
		elem := w.blocks[i].elem()
		offset := (uintptr(at) - uintptr(w.blocks[i].content)) % elem.size
		field := slices.IndexFunc(elem.links, func(l part) bool { return offset < l.offset+l.size })
		sum = sum*oddFactor + uint64(elem.number)<<32 + uint64(field)
	}
	return sum
}

// marshalsLive reports whether a struct that marshals itself may read more than its own
// bytes to do so. The two of the standard library's that games use most do not.
func (p *plan) marshalsLive() bool {
	return p.typ.PkgPath() != "time" && p.typ.PkgPath() != "net/netip"
}

func (w *Walker) captureMarshalled(c *Copy, p *plan, at unsafe.Pointer) {
	if !p.marshalsLive() {
		return
	}
	data, err := p.value(at).Addr().Interface().(Encoded).MarshalBinary()
	if err != nil {
		w.refuse(at, err.Error())
	}
	if c.marshalled == nil {
		c.marshalled = map[shallowValue][]byte{}
	}
	c.marshalled[p.shallow(at)] = data
}

func (c *Copy) notePointer(at *unsafe.Pointer, inPlace bool) {
	if inPlace {
		c.pointers = append(c.pointers, savedPointer{at, *at})
	} else if *at != nil {
		c.pointers = append(c.pointers, savedPointer{nil, *at})
	}
}

// noteForeign notes a pointer to a running system, which is a reference while that runs.
func (c *Copy) noteForeign(p *plan, to unsafe.Pointer) {
	if c.foreign == nil {
		c.foreign = map[extent]bool{}
	}
	if e := (extent{to, p.elem, 1}); !c.foreign[e] {
		c.foreign[e], c.references = true, append(c.references, referent{typ: p.typ, at: to})
	}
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
				array.elem.copyValues(to, from, array.length)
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
			b.fillMap(c.at(b.offset), b.length)
		case encodedForm:
			if err := (*b.encoded()).UnmarshalBinary(c.content[b.offset:][:b.length:b.length]); err != nil {
				failed = errors.Join(failed, fmt.Errorf("restoring a %T: %w", *b.encoded(), err))
			}
		default:
			b.plan.copyValues(b.at, c.at(b.offset), b.length)
		}
	}
	return failed
}

// fillMap gives a map just some entries, and returns how many of their keys differ.
func (e *extent) fillMap(entries unsafe.Pointer, count int) int {
	m, entry := e.plan.value(unsafe.Pointer(&e.at)), e.plan.elem
	m.Clear()
	for i := range count {
		pair := entry.value(entry.index(entries, i))
		m.SetMapIndex(pair.Field(0), pair.Field(1))
	}
	return m.Len()
}

// find returns one of the copy's blocks, or nil.
func (c *Copy) find(e extent) *savedBlock {
	c.indexing.Lock()
	defer c.indexing.Unlock()
	if len(c.index) == 0 {
		if c.index == nil {
			c.index = make(map[extent]int, len(c.blocks))
		}
		for i := range c.blocks {
			c.index[c.blocks[i].extent] = i
		}
	}
	if i, ok := c.index[e]; ok {
		return &c.blocks[i]
	}
	return nil
}
