package state

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"sync"
	"time"
	"unsafe"
)

const wordSize = unsafe.Sizeof(uintptr(0))

// A kind is the way in which the values of a type are handled.
type kind uint8

const (
	numberKind kind = iota // booleans too
	stringKind
	structKind
	arrayKind // a complex number too, which is its two parts
	pointerKind
	sliceKind
	mapKind
	interfaceKind
	referenceKind // restored, and not followed or hashed
	codeKind      // a function, which must be nil or have a name; a channel or an unsafe pointer, which must be nil
	refusedKind   // never allowed, for the plan's reason
)

// A plan is what has been worked out about a type, once.
type plan struct {
	number uint32 // in its walker
	typ    reflect.Type
	name   string // without packages
	kind   kind
	size   uintptr
	length int    // of an array
	depth  int    // how many structs and arrays deep it is
	reason string // why a value is refused

	// elem is the element of an array or a slice, or the target of a pointer. For
	// a map, it is a struct of a key and a value.
	elem   *plan
	fields []part // of a struct, without those that are left out
	all    []part // with them

	// The next three lists see through nested structs.
	links  []part // the parts that are not numbers
	spans  []part // the parts that are copied; one with no plan is copied whole
	hashed []part // the parts that are hashed; one with no plan is hashed as it is

	gaps     bool // some field within it is left out
	packed   bool // its bytes are the same on every system, with no padding
	followed bool // something within it leads to another block
	inWord   bool // an interface holds it in its own data word, and not in a box
	guarded  bool // it has a lock within it, even one that is left out

	perRun   bool // it is a struct with a [ThisRun] field
	resource bool // state only refers to its values

	// constant is set for a pointer to memory that never changes, and that may be
	// read-only. It is hashed as any pointer is, and is otherwise a reference.
	constant bool
	// opaque says that a save could not hold all of it, field by field. If such a struct
	// has MarshalBinary and UnmarshalBinary, it is not opaque but marshals.
	opaque, marshals bool

	hasRun              bool // a value of the type has been a running system
	systemKnown, system bool // the answer of Walker.leadsToSystem

	scratch reflect.Value // one entry, through which a map is read
}

// A part is a field, or a run of neighbouring fields.
type part struct {
	name              string
	offset, size      uintptr
	plan              *plan
	embedded, leftOut bool
}

// ThisRun is the type of a field that is copied, but is neither hashed nor saved. It
// is false after a load, so it tells a value made in this run from a loaded one.
type ThisRun bool

// plain reports whether the type is nothing but numbers.
func (p *plan) plain() bool { return len(p.links) == 0 }

// isReference reports whether the type leads to something that is not state.
func (p *plan) isReference() bool { return p.kind == referenceKind || p.constant }

// isLink reports whether a value of the type leads somewhere else, unless it is nil.
func (p *plan) isLink() bool { return p.kind >= pointerKind && p.kind <= codeKind }

// A context is what a type lies within, where that changes how it is handled.
type context uint8

const (
	anywhere     context = iota
	inReference          // a field tagged "ref"
	inConstant           // a struct whose pointers are constant
	inMarshaller         // a struct that marshals itself, whose functions and locks are its own affair
)

type planKey struct {
	typ reflect.Type
	in  context
}

// plans holds the plan of every type met so far.
type plans map[planKey]*plan

func (ps plans) of(t reflect.Type) *plan { return ps.find(t, anywhere) }

// find returns a type's plan. The types that pointers, slices and maps lead to
// are planned when they are first needed, since a type may lead back to itself.
func (ps plans) find(t reflect.Type, in context) *plan {
	if p := ps[planKey{t, in}]; p != nil {
		return p
	}
	p := &plan{number: uint32(len(ps)), typ: t, name: bareName(t.String()), kind: kindOf(t, in), size: t.Size()}
	ps[planKey{t, in}] = p
	p.spans = []part{{size: p.size}}
	switch p.kind {
	case numberKind:
		p.packed = p.size == 8 || t.Kind() != reflect.Int && t.Kind() != reflect.Uint && t.Kind() != reflect.Uintptr
	case structKind:
		ps.planStruct(p, in)
		if p.opaque && marshalsItself(t) {
			*p = plan{number: p.number, typ: t, name: p.name, kind: structKind, size: p.size, marshals: true}
			ps.planStruct(p, inMarshaller)
			p.opaque, p.links = false, append(p.links, part{size: p.size, plan: p})
		}
	case arrayKind:
		pairs := map[reflect.Kind]reflect.Type{reflect.Complex64: reflect.TypeFor[[2]float32](), reflect.Complex128: reflect.TypeFor[[2]float64]()}
		array := cmp.Or(pairs[t.Kind()], t)
		p.elem, p.length = ps.find(array.Elem(), in), array.Len()
		p.gaps, p.packed, p.followed, p.guarded = p.elem.gaps, p.elem.packed, p.elem.followed, p.elem.guarded
		p.opaque, p.depth = p.elem.opaque, p.elem.depth+1
		if !p.elem.plain() {
			p.links = []part{{size: p.size, plan: p}}
		}
		if p.gaps {
			p.spans[0].plan = p
		}
	default:
		p.links = []part{{size: p.size, plan: p}}
		p.followed = p.kind >= pointerKind && p.kind <= interfaceKind
		p.guarded = p.kind == refusedKind
		p.constant = p.kind == pointerKind && in == inConstant
		p.opaque = p.kind >= codeKind || p.constant || t == reflect.TypeFor[*time.Location]()
		p.reason = fmt.Sprintf(`a %v cannot be copied: tag the field state:"-" to leave it out`, t)
	}
	if p.packed {
		p.hashed = []part{{size: p.size}}
	} else if p.kind != structKind && p.kind != referenceKind {
		p.hashed = []part{{size: p.size, plan: p}}
	}
	if p.size == wordSize && t.Kind() != reflect.Interface {
		zero := reflect.Zero(t).Interface()
		p.inWord = *dataWord(unsafe.Pointer(&zero)) == nil
	}
	return p
}

func (ps plans) planStruct(p *plan, in context) {
	p.spans, p.resource = nil, isResource(p.typ)
	switch p.typ.PkgPath() {
	case "embed", "unique":
		in = inConstant
	case "internal/poll": // An open file or socket has a lock of its own making.
		p.guarded = true
	}
	for f := range p.typ.Fields() {
		tag, inner := f.Tag.Get("state"), ps.find(f.Type, in)
		if tag == "ref" {
			inner = ps.find(f.Type, inReference)
		}
		p.guarded, p.perRun = p.guarded || inner.guarded, p.perRun || f.Type == reflect.TypeFor[ThisRun]()
		if f.Name == "_" || f.Type == reflect.TypeFor[ThisRun]() {
			p.gaps = p.gaps || f.Name == "_" && inner.size > 0
			continue
		}
		if tag != "" && tag != "ref" && tag != "-" {
			inner = refusal(f.Type, fmt.Sprintf(`its tag is state:%q, which must be "-" or "ref"`, tag))
		}
		isLock := f.Type == reflect.TypeFor[sync.Mutex]() || f.Type == reflect.TypeFor[sync.RWMutex]()
		field := part{f.Name, f.Offset, inner.size, inner, f.Anonymous, tag == "-" || isLock && in == inMarshaller}
		if p.all = append(p.all, field); field.leftOut {
			p.gaps = p.gaps || inner.size > 0
			continue
		}
		p.fields, p.opaque = append(p.fields, field), p.opaque || inner.opaque
		p.depth = max(p.depth, inner.depth+1)
		p.links = appendParts(p.links, f.Offset, inner.links)
		p.spans = appendParts(p.spans, f.Offset, inner.spans)
		p.hashed = appendParts(p.hashed, f.Offset, inner.hashed)
		p.gaps, p.followed = p.gaps || inner.gaps, p.followed || inner.followed
	}
	if !p.gaps {
		p.spans = []part{{size: p.size}}
	}
	p.packed = len(p.hashed) == 1 && p.hashed[0] == part{size: p.size}
}

// appendParts adds a field's parts to its struct's, and joins neighbours that
// need no plan.
func appendParts(parts []part, offset uintptr, more []part) []part {
	for _, next := range more {
		next.offset += offset
		last := len(parts) - 1
		switch {
		case next.size == 0:
		case last >= 0 && parts[last].plan == nil && next.plan == nil && parts[last].offset+parts[last].size == next.offset:
			parts[last].size += next.size
		default:
			parts = append(parts, next)
		}
	}
	return parts
}

func refusal(t reflect.Type, reason string) *plan {
	p := &plan{typ: t, kind: refusedKind, size: t.Size(), reason: reason}
	p.links = []part{{size: p.size, plan: p}}
	p.hashed = p.links
	return p
}

// target returns the plan of what a pointer, slice or map leads to.
func (ps plans) target(p *plan) *plan {
	switch {
	case p.elem != nil:
	case p.kind == mapKind:
		entry := reflect.StructOf([]reflect.StructField{{Name: "Key", Type: p.typ.Key()}, {Name: "Value", Type: p.typ.Elem()}})
		p.elem, p.scratch = ps.of(entry), reflect.New(entry).Elem()
	default:
		p.elem = ps.of(p.typ.Elem())
	}
	return p.elem
}

func kindOf(t reflect.Type, in context) kind {
	k := [...]kind{
		reflect.String: stringKind, reflect.Struct: structKind, reflect.Array: arrayKind, reflect.Complex64: arrayKind, reflect.Complex128: arrayKind,
		reflect.Pointer: pointerKind, reflect.Slice: sliceKind, reflect.Map: mapKind, reflect.Interface: interfaceKind,
		reflect.Func: codeKind, reflect.Chan: codeKind, reflect.UnsafePointer: codeKind,
	}[t.Kind()]
	switch {
	case k == structKind && (t.PkgPath() == "sync" || t.PkgPath() == "sync/atomic"):
		return refusedKind
	case k >= pointerKind && in == inReference, k == pointerKind && isResource(t.Elem()), k == codeKind && in == inMarshaller:
		return referenceKind
	}
	return k
}

// isResource reports whether state only refers to values of a type, and never copies
// them. Such a struct starts with a blank field that is tagged `state:"resource"`. Time
// zones and the descriptions of types belong to the whole program, so they count too.
func isResource(t reflect.Type) bool {
	if t == reflect.TypeFor[time.Location]() || t == reflect.TypeOf(t).Elem() {
		return true
	}
	return t.Kind() == reflect.Struct && t.NumField() > 0 && t.Field(0).Name == "_" && t.Field(0).Tag.Get("state") == "resource"
}

// marshalsItself reports whether a struct is [Encoded] by methods of its own. Those
// of a field that it embeds would lose its other fields.
func marshalsItself(t reflect.Type) bool { return implementsItself(t, reflect.TypeFor[Encoded]()) }

// implementsItself reports whether a pointer to t has an interface's methods, and
// cannot have them from a field that t embeds.
func implementsItself(t, methods reflect.Type) bool {
	if t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if f.Anonymous && (f.Type.Implements(methods) || reflect.PointerTo(f.Type).Implements(methods)) {
				return false
			}
		}
	}
	return reflect.PointerTo(t).Implements(methods)
}

var packageNames = regexp.MustCompile(`[\pL\pN_./%~-]+\.|·\d+`)

// bareName leaves the packages out of a type's name, since one that is "main" in a
// program has another name in the same program's tests.
func bareName(name string) string { return packageNames.ReplaceAllString(name, "") }

// dataWord returns the second word of the interface at an address.
func dataWord(at unsafe.Pointer) *unsafe.Pointer { return (*unsafe.Pointer)(unsafe.Add(at, wordSize)) }

// value returns the variable at an address, which can be set even if it is an
// unexported field.
func (p *plan) value(at unsafe.Pointer) reflect.Value { return reflect.NewAt(p.typ, at).Elem() }

// index returns the address of element i of an array of this type.
func (p *plan) index(array unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(array, uintptr(i)*p.size)
}

func bytesAt(at unsafe.Pointer, size uintptr) []byte { return unsafe.Slice((*byte)(at), size) }
