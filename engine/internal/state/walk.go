package state

import (
	"reflect"
	"unsafe"
)

// A Walker finds the blocks of a state. It keeps what it has learnt of each type,
// and its working memory, so one should serve a whole run. The zero Walker is
// ready to use. It is not safe for concurrent use.
type Walker struct {
	// Foreign, if set, reports whether a pointer of the given pointer type is
	// another system. Such a pointer is restored, and never followed.
	Foreign func(unsafe.Pointer, reflect.Type) bool
	// Unsaved, if set, is a type of pointer whose target means nothing to another
	// run. Decode sets each that was not nil to StandIn.
	Unsaved reflect.Type
	StandIn unsafe.Pointer
	// System, if set, is an interface that only systems implement. One that is not
	// running is copied whole, since a pointer to it is not Foreign. It is not hashed,
	// because it has fields that are not state, which differ from run to run.
	System reflect.Type

	successors map[unsafe.Pointer]unsafe.Pointer // of freed resources
	renewing   bool                              // Capture puts those in place

	plans  plans
	roots  []Root
	root   int     // the root being walked
	blocks []block // in the order found, which is breadth first within each root
	next   int     // the first block that has not been read
	inside int     // the block being read
	seen   map[extent]int
	err    error

	saved   *Copy // if set, blocks are read from it, and not from live memory
	lenient bool  // what cannot be handled is passed over
	kept    int   // the blocks before this one are not described again

	stream  []byte // the description of the state, from which its hash is made
	earlier []byte // the stream that Diff compares with
	entries []byte // the entries of the live maps
	order   []rankedEntry
	later   []int // the maps whose keys have no order
	mapWord unsafe.Pointer
	mapIter reflect.MapIter
}

// An extent identifies a block: count values of a type, at an address. For a
// map, it is the map's own pointer and type, and the count is mapCount.
type extent struct {
	at    unsafe.Pointer
	plan  *plan
	count int
}

const mapCount = -1

// A form says what led to a block.
type form uint8

const (
	variableForm form = iota // a root or a pointer
	sliceForm
	mapForm
	boxForm // an interface, whose value never changes
	encodedForm
)

type block struct {
	extent
	form   form
	shared bool // it is in seen

	// Once the block has been opened, its length values are at content.
	content unsafe.Pointer
	length  int

	root   int
	parent int            // the block that first led here, or -1
	link   unsafe.Pointer // where in the parent's content
	start  int            // where its description starts in the stream
}

// elem returns the plan of the values at content.
func (b *block) elem() *plan {
	if b.form == mapForm {
		return b.plan.elem
	}
	return b.plan
}

// What a link leads to, when it is not a block's index.
const (
	toNothing = -1 - iota
	toForeign
)

func (w *Walker) prepare() {
	if w.plans == nil {
		w.plans, w.seen, w.successors = plans{}, map[extent]int{}, map[unsafe.Pointer]unsafe.Pointer{}
	}
}

// begin starts a walk, of live memory or of a copy.
func (w *Walker) begin(roots []Root, saved *Copy) {
	w.prepare()
	w.forget(0)
	w.roots, w.saved, w.err, w.lenient, w.kept = roots, saved, nil, false, 0
	w.stream, w.entries, w.later = w.stream[:0], w.entries[:0], w.later[:0]
}

// forget drops the blocks from an index on. Clearing seen would take as long as
// the largest walk, after every small one.
func (w *Walker) forget(from int) {
	for i := from; i < len(w.blocks); i++ {
		if w.blocks[i].shared {
			delete(w.seen, w.blocks[i].extent)
		}
	}
	clear(w.blocks[from:])
	w.blocks, w.next = w.blocks[:from], from
}

// addRoot adds the block of a root. One that a pointer has already led to is
// added again, so that each root has its own.
func (w *Walker) addRoot(i int) {
	w.root, w.inside = i, -1
	r := w.roots[i]
	if r.encoded != nil {
		w.add(extent{}, encodedForm, nil)
		return
	}
	e := extent{r.at, r.plan, 1}
	if _, ok := w.seen[e]; ok || r.plan.size == 0 {
		w.add(e, variableForm, nil)
	} else {
		w.share(e, variableForm, nil)
	}
}

func (w *Walker) add(e extent, f form, link unsafe.Pointer) int {
	w.blocks = append(w.blocks, block{extent: e, form: f, root: w.root, parent: w.inside, link: link})
	return len(w.blocks) - 1
}

// share returns the index of a block, which it adds unless it is known.
func (w *Walker) share(e extent, f form, link unsafe.Pointer) int {
	i, ok := w.seen[e]
	if !ok {
		i = w.add(e, f, link)
		w.seen[e], w.blocks[i].shared = i, true
	}
	return i
}

// follow returns the block that the pointer, slice or map at an address leads to.
func (w *Walker) follow(p *plan, at unsafe.Pointer) int {
	to, elem := *(*unsafe.Pointer)(at), w.plans.target(p)
	switch {
	case to == nil:
		return toNothing
	case w.lenient && elem.guarded:
		return toForeign // another goroutine may be using it
	case p.kind == mapKind:
		if elem.gaps {
			w.refuse(at, gapInMap)
			return toNothing
		}
		return w.share(extent{to, p, mapCount}, mapForm, at)
	case elem.size == 0:
		return toForeign // the addresses of empty values mean nothing
	case p.kind == sliceKind:
		if sliceLength(at) == 0 {
			return toNothing
		}
		return w.share(extent{to, elem, sliceLength(at)}, sliceForm, at)
	case w.isForeign(extent{to, elem, 1}, p.typ):
		return toForeign
	default:
		return w.share(extent{to, elem, 1}, variableForm, at)
	}
}

func (w *Walker) isForeign(e extent, pointer reflect.Type) bool {
	if w.saved != nil {
		return w.saved.foreign[e]
	}
	return w.Foreign != nil && w.Foreign(e.at, pointer)
}

// leadsToSystem reports whether a type of pointer is a [Walker.System]. One that may
// only have the methods from a system that it embeds is taken for ordinary data.
func (w *Walker) leadsToSystem(p *plan) bool {
	if !p.systemKnown && w.System != nil {
		p.systemKnown, p.system = true, p.typ.Implements(w.System)
		if t := p.typ.Elem(); p.system && t.Kind() == reflect.Struct {
			for f := range t.Fields() {
				if f.Anonymous && (f.Type.Implements(w.System) || reflect.PointerTo(f.Type).Implements(w.System)) {
					p.system = false
				}
			}
		}
	}
	return p.system
}

func sliceLength(at unsafe.Pointer) int { return *(*int)(unsafe.Add(at, wordSize)) }

// held returns the plan of the value in the interface at an address, or nil.
func (w *Walker) held(p *plan, at unsafe.Pointer) *plan {
	v := p.value(at)
	if v.IsNil() {
		return nil
	}
	return w.plans.of(v.Elem().Type())
}

// open makes block i the one being read, and finds its content.
func (w *Walker) open(i int) block {
	b := &w.blocks[i]
	w.inside, w.root = i, b.root
	switch {
	case b.form == boxForm:
		b.content, b.length = b.at, 1
	case w.saved != nil:
		b.content, b.length = w.saved.find(b)
	case b.form == encodedForm:
		data, err := w.roots[b.root].encoded.MarshalBinary()
		if err != nil {
			w.refuse(nil, err.Error())
		}
		b.content, b.length = unsafe.Pointer(unsafe.SliceData(data)), len(data)
	case b.form == mapForm:
		b.content, b.length = w.readMap(b.plan, b.at)
	default:
		b.content, b.length = b.at, b.count
	}
	return *b
}

// readMap lays a map's entries out as an array. The garbage collector does not
// see the pointers in it, but the map keeps their targets alive during the walk.
func (w *Walker) readMap(p *plan, m unsafe.Pointer) (content unsafe.Pointer, length int) {
	w.mapWord = m
	v := p.value(unsafe.Pointer(&w.mapWord))
	w.entries, content = reserve(w.entries, uintptr(v.Len())*p.elem.size)
	entry := bytesAt(unsafe.Pointer(p.scratch.UnsafeAddr()), p.elem.size)
	for w.mapIter.Reset(v); w.mapIter.Next(); length++ {
		p.scratch.Field(0).SetIterKey(&w.mapIter)
		p.scratch.Field(1).SetIterValue(&w.mapIter)
		copy(bytesAt(p.elem.index(content, length), p.elem.size), entry)
	}
	w.mapIter.Reset(reflect.Value{})
	p.scratch.SetZero()
	return content, length
}

// reserve lengthens a buffer by room for values of any type, and returns that
// room's address. What was in the buffer is not moved: if it is too small, a new
// one takes its place, and the old one lives on through the addresses given out.
func reserve(buffer []byte, size uintptr) ([]byte, unsafe.Pointer) {
	start, room := len(buffer), max(int(size)+7, 8)&^7
	if start+room > cap(buffer) {
		buffer = make([]byte, start, start+room+start/2)
	}
	buffer = buffer[:start+room]
	return buffer, unsafe.Pointer(&buffer[start])
}

// check refuses a value that cannot be state.
func (w *Walker) check(p *plan, at unsafe.Pointer) {
	if p.kind == refusedKind || *(*unsafe.Pointer)(at) != nil {
		w.refuse(at, p.reason)
	}
}

// refuse ends the walk, because of the field at an address in the open block.
func (w *Walker) refuse(at unsafe.Pointer, reason string) {
	if w.err == nil && !w.lenient {
		w.err = &FieldError{Root: w.root, Path: w.path(w.inside, at), Reason: reason}
	}
}
