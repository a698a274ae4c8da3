package state

import (
	"reflect"
	"runtime"
	"slices"
	"time"
	"unsafe"
)

// A Walker finds the blocks of a state. It keeps what it has learnt of each type,
// and its working memory, so one should serve a whole run. The zero Walker is
// ready to use. It is not safe for concurrent use.
type Walker struct {
	// Snapshot, if set, is the type of the game's pointers to its snapshots.
	Snapshot reflect.Type
	// System, if set, is an interface that only systems implement. One that is not
	// running is copied whole, since a pointer to it is followed. It is not hashed,
	// because it has fields that are not state, which differ from run to run.
	System reflect.Type
	// Ranks hashes long maps whose keys are pointers in linear time. Old recordings have their sums without it.
	Ranks bool

	running    map[extent]int                    // how often each system has been added
	successors map[unsafe.Pointer]unsafe.Pointer // of freed resources
	renewing   bool                              // Capture puts those in place

	names       map[referent]string // of the things that the game has named
	named       map[string]reflect.Value
	zones       []*time.Location // those among them
	plans       plans
	recent      [64]heldType // the types last found in interfaces
	roots       []Root
	root        int     // the root being walked
	blocks      []block // in the order found, which is breadth first within each root
	next        int     // the first block that has not been read
	inside      int     // the block being read
	table       []slot
	firstSerial uint32 // that of block 0, in the table
	walks       uint32
	err         error
	saved       []*Copy // blocks are read from the first of these that has them, or else from live memory

	groups    []group // of the roots that are hashed
	group     int     // the one being described
	numbered  int     // how many blocks it has so far
	ownFrom   int     // the blocks from this one on are its own, and have its latest numbers
	functions int     // how many fields for functions have been passed in the block being described

	stream  []byte // the description of the state, from which its hash is made
	earlier []byte // the stream that Diff compares with
	entries []byte // the entries of the live maps
	order   []rankedEntry
	later   []int         // the maps whose keys have no order
	ranked  []rankedEntry // the entries of one of those
	scratch Copy
	visited map[spot]bool // by a search that has a limit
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

// A form says what led to a block. Saves store these numbers.
type form uint8

const (
	rootForm     form = iota
	encodedForm       // a root that makes its own copy
	variableForm      // a pointer
	sliceForm
	mapForm
	boxForm // an interface, whose value never changes
)

type block struct {
	extent
	form   form
	shared bool // it is in the table

	group, number int32 // the group that found it, and its number within that

	// Once the block has been opened, its length values are at content.
	content unsafe.Pointer
	length  int

	root   int32
	parent int32          // the block that first led here, or -1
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
		w.plans, w.table, w.visited = plans{}, make([]slot, 64), map[spot]bool{}
		w.running, w.successors = map[extent]int{}, map[unsafe.Pointer]unsafe.Pointer{}
	}
}

// begin starts a walk, of live memory or of copies.
func (w *Walker) begin(roots []Root, saved ...*Copy) {
	w.prepare()
	w.forgetAll()
	clear(w.saved)
	w.roots, w.saved, w.err = roots, append(w.saved[:0], saved...), nil
	w.group, w.numbered, w.ownFrom = 0, 0, 0
	w.stream, w.entries, w.later = w.stream[:0], w.entries[:0], w.later[:0]
}

// addRoot adds the block of a root. One that a pointer has already led to is
// added again, so that each root has its own.
func (w *Walker) addRoot(i int) {
	w.root, w.inside = i, -1
	if r := w.roots[i]; r.plan == nil || r.plan.size == 0 || w.lookUp(r.extent) >= 0 {
		w.add(r.extent, r.form(), nil)
	} else {
		w.share(r.extent, rootForm, nil)
	}
}

func (w *Walker) add(e extent, f form, link unsafe.Pointer) int {
	i := len(w.blocks)
	w.blocks = slices.Grow(w.blocks, 1)[:i+1]
	b := &w.blocks[i]
	b.extent, b.form, b.link, b.shared = e, f, link, false
	b.root, b.parent, b.group, b.number = int32(w.root), int32(w.inside), int32(w.group), int32(w.numbered)
	w.numbered++
	return i
}

// follow returns the block that the pointer, slice or map at an address leads to.
func (w *Walker) follow(p *plan, at unsafe.Pointer) int {
	to, elem := *(*unsafe.Pointer)(at), w.plans.target(p)
	switch {
	case to == nil:
		return toNothing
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
	case w.isForeign(extent{to, elem, 1}):
		return toForeign
	default:
		return w.share(extent{to, elem, 1}, variableForm, at)
	}
}

// SetRunning says that a system has started or stopped. While it runs, a pointer to it is
// restored, and never followed.
func (w *Walker) SetRunning(at unsafe.Pointer, pointer reflect.Type, running bool) {
	w.prepare()
	e := extent{at, w.plans.of(pointer.Elem()), 1}
	if e.plan.hasRun = true; running {
		w.running[e]++
	} else if w.running[e]--; w.running[e] == 0 {
		delete(w.running, e)
	}
}

// IsRunning reports whether a pointer of some type leads to a system that is running.
func (w *Walker) IsRunning(at unsafe.Pointer, pointer reflect.Type) bool {
	return len(w.running) > 0 && at != nil && w.running[extent{at, w.plans.of(pointer.Elem()), 1}] > 0
}

// isForeign reports whether a variable is a running system, or was one when the copies were made.
func (w *Walker) isForeign(e extent) bool {
	for _, c := range w.saved {
		if c.foreign[e] {
			return true
		}
	}
	return len(w.saved) == 0 && e.plan.hasRun && w.running[e] > 0
}

// leadsToSystem reports whether a type of pointer is a [Walker.System]. One that may
// only have the methods from a system that it embeds is taken for ordinary data.
func (w *Walker) leadsToSystem(p *plan) bool {
	if !p.systemKnown && w.System != nil {
		p.systemKnown, p.system = true, p.typ.Implements(w.System) && implementsItself(p.typ.Elem(), w.System)
	}
	return p.system
}

func sliceLength(at unsafe.Pointer) int { return *(*int)(unsafe.Add(at, wordSize)) }

// A heldType is the first word of an interface, and the plan of the type that it stands for.
type heldType struct {
	word unsafe.Pointer
	plan *plan
}

// held returns the plan of the value in the interface at an address, or nil.
func (w *Walker) held(p *plan, at unsafe.Pointer) *plan {
	word := *(*unsafe.Pointer)(at)
	if word == nil {
		return nil
	}
	recent := &w.recent[uintptr(word)>>5%uintptr(len(w.recent))]
	if recent.word != word {
		*recent = heldType{word, w.plans.of(p.value(at).Elem().Type())}
	}
	return recent.plan
}

// open makes block i the one being read, and finds its content.
func (w *Walker) open(i int) (elem *plan, content unsafe.Pointer, length int) {
	b := &w.blocks[i]
	w.inside, w.root = i, int(b.root)
	b.content, b.length = b.at, b.count
	for _, c := range w.saved {
		if saved := c.find(b.extent); saved != nil && b.form != boxForm {
			b.content, b.length = c.at(saved.offset), saved.length
			return b.elem(), b.content, b.length
		}
	}
	switch b.form {
	case encodedForm:
		data, err := (*b.encoded()).MarshalBinary()
		if err != nil {
			w.refuse(nil, err.Error())
		}
		b.content, b.length = unsafe.Pointer(unsafe.SliceData(data)), len(data)
	case mapForm:
		b.content, b.length = w.readMap(b.plan, b.at)
	}
	return b.elem(), b.content, b.length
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

// check refuses a value that cannot be state. It returns the name of a function.
func (w *Walker) check(p *plan, at unsafe.Pointer) (name string) {
	if p.kind == codeKind && *(*unsafe.Pointer)(at) == nil {
		return ""
	}
	if p.kind == codeKind {
		name = w.names[w.referent(p, at)]
	}
	if name == "" && p.kind == codeKind && p.typ.Kind() == reflect.Func {
		w.refuse(at, "it holds a function that has no name ("+runtime.FuncForPC(p.value(at).Pointer()).Name()+"): list it, or its table, "+
			"in Config.Names. In place of a closure, keep a struct with what it captures and a method, in an interface")
	} else if name == "" {
		w.refuse(at, p.reason)
	}
	return name
}

// refuse ends the walk, because of the field at an address in the open block.
func (w *Walker) refuse(at unsafe.Pointer, reason string) {
	if w.err == nil {
		w.err = fieldError(w.roots[w.root].System, w.path(w.inside, at), reason)
	}
}
