package state

import (
	"fmt"
	"go/token"
	"reflect"
	"regexp"
	"strings"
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
	arrayKind
	pointerKind
	sliceKind
	mapKind
	interfaceKind
	referenceKind // restored, and not followed or hashed
	nilOnlyKind   // functions, channels and unsafe pointers
	refusedKind   // never allowed, for the plan's reason
)

// A plan is what has been worked out about a type, once.
type plan struct {
	typ    reflect.Type
	name   string // without packages
	kind   kind
	size   uintptr
	reason string // why a value is refused

	// elem is the element of an array or a slice, or the target of a pointer. For
	// a map, it is a struct of a key and a value.
	elem   *plan
	fields []part // of a struct, without those that are left out

	// The next three lists see through nested structs.
	links  []part // the parts that are not numbers
	spans  []part // the parts that are copied; one with no plan is copied whole
	hashed []part // the parts that are hashed; one with no plan is hashed as it is

	gaps     bool // some field within it is left out
	packed   bool // its bytes are the same on every system, with no padding
	followed bool // something within it leads to another block
	inWord   bool // an interface holds it in its own data word, and not in a box
	guarded  bool // it has a lock within it, even one that is left out

	systemKnown, system bool // the answer of Walker.leadsToSystem

	scratch reflect.Value // one entry, through which a map is read
}

// A part is a field, or a run of neighbouring fields.
type part struct {
	name         string
	offset, size uintptr
	plan         *plan
}

// plain reports whether the type is nothing but numbers.
func (p *plan) plain() bool { return len(p.links) == 0 }

type planKey struct {
	typ      reflect.Type
	referred bool // it is within a field tagged "ref"
}

// plans holds the plan of every type met so far.
type plans map[planKey]*plan

func (ps plans) of(t reflect.Type) *plan { return ps.find(t, false) }

// find returns a type's plan. The types that pointers, slices and maps lead to
// are planned when they are first needed, since a type may lead back to itself.
func (ps plans) find(t reflect.Type, referred bool) *plan {
	if p := ps[planKey{t, referred}]; p != nil {
		return p
	}
	p := &plan{typ: t, name: typeName(t), kind: kindOf(t, referred), size: t.Size()}
	ps[planKey{t, referred}] = p
	p.spans = []part{{size: p.size}}
	switch p.kind {
	case numberKind:
		p.packed = p.size == 8 || !isWordSized(t.Kind())
	case structKind:
		ps.planStruct(p, referred)
	case arrayKind:
		p.elem = ps.find(t.Elem(), referred)
		p.gaps, p.packed, p.followed, p.guarded = p.elem.gaps, p.elem.packed, p.elem.followed, p.elem.guarded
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
		p.reason = fmt.Sprintf(`a %v cannot be copied: tag the field state:"-" to leave it out`, t)
		if p.kind == nilOnlyKind {
			p.reason += `, or state:"ref" to keep it as it is`
		}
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

func (ps plans) planStruct(p *plan, referred bool) {
	p.spans = nil
	for i := range p.typ.NumField() {
		f := p.typ.Field(i)
		tag := f.Tag.Get("state")
		inner := ps.find(f.Type, referred || tag == "ref")
		p.guarded = p.guarded || inner.guarded
		if tag == "-" || f.Name == "_" {
			p.gaps = p.gaps || inner.size > 0
			continue
		}
		if tag != "" && tag != "ref" {
			inner = refusal(f.Type, fmt.Sprintf(`its tag is state:%q, which must be "-" or "ref"`, tag))
		}
		p.fields = append(p.fields, part{f.Name, f.Offset, inner.size, inner})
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

func kindOf(t reflect.Type, referred bool) kind {
	var k kind
	switch t.Kind() {
	case reflect.String:
		return stringKind
	case reflect.Array:
		return arrayKind
	case reflect.Struct:
		if t.PkgPath() == "sync" || t.PkgPath() == "sync/atomic" {
			return refusedKind
		}
		return structKind
	case reflect.Pointer:
		k = pointerKind
		referred = referred || isResource(t.Elem())
	case reflect.Slice:
		k = sliceKind
	case reflect.Map:
		k = mapKind
	case reflect.Interface:
		k = interfaceKind
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		k = nilOnlyKind
	default:
		return numberKind
	}
	if referred {
		return referenceKind
	}
	return k
}

func isWordSized(k reflect.Kind) bool {
	return k == reflect.Int || k == reflect.Uint || k == reflect.Uintptr
}

// isResource reports whether a pointer to t is a handle that the engine gave
// out: t is an exported struct of this module, outside its samples and tests,
// that has an unexported field with more than numbers in it. So is the inside
// of a run, which the engine's own systems hold and other goroutines use. A time zone
// is shared by the whole program, so it counts too.
func isResource(t reflect.Type) bool {
	if t == reflect.TypeFor[time.Location]() {
		return true
	}
	module := strings.TrimSuffix(reflect.TypeFor[Root]().PkgPath(), "engine/internal/state")
	folder, ours := strings.CutPrefix(t.PkgPath(), module)
	if !ours || strings.HasPrefix(folder, "cmd/") || strings.HasSuffix(folder, "_test") ||
		t.Kind() != reflect.Struct || !token.IsExported(t.Name()) {
		return false
	}
	if folder == "engine/internal/plug" {
		return true
	}
	for i := range t.NumField() {
		if f := t.Field(i); !f.IsExported() && !onlyNumbers(f.Type) {
			return true
		}
	}
	return false
}

func onlyNumbers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return onlyNumbers(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if !onlyNumbers(t.Field(i).Type) {
				return false
			}
		}
		return true
	default:
		return t.Kind() >= reflect.Bool && t.Kind() <= reflect.Complex128
	}
}

// typeName leaves out the packages, since one that is "main" in a program has
// another name in the same program's tests.
func typeName(t reflect.Type) string {
	return regexp.MustCompile(`[\pL\pN_./%~-]+\.|·\d+`).ReplaceAllString(t.String(), "")
}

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
