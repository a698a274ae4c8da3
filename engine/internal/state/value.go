package state

import (
	"encoding/binary"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unsafe"
)

// value reads one value into the variable at an address.
func (d *decoder) value(p *plan, at unsafe.Pointer) {
	tag := d.bytes(1)[0]
	if d.bad || d.err != nil {
		d.malformed()
		return
	}
	switch tag {
	case tagNil:
		if p.kind < pointerKind || p.kind == refusedKind {
			d.mismatch(p, "nil")
		} else {
			p.value(at).SetZero()
		}
	case tagFalse, tagTrue:
		if p.typ.Kind() == reflect.Bool {
			*(*bool)(at) = tag == tagTrue
		} else {
			d.mismatch(p, "a bool")
		}
	case tagText:
		if text := d.text(); p.kind == stringKind {
			*(*string)(at) = string(text)
		} else {
			d.mismatch(p, "a string")
		}
	case tagStruct:
		d.structure(p, at)
	case tagList:
		d.list(p, at)
	case tagBlock:
		if block := d.below(len(d.records)); !d.bad {
			d.link(reference{p, at, block, d.where})
		}
	case tagSystem:
		if holder := d.below(len(d.holders)); !d.bad {
			d.refer(p, at, reflect.ValueOf(d.holders[holder].System))
		}
	case tagResource:
		if resource := d.below(len(d.resources)); !d.bad {
			d.resource(p, at, resource)
		}
	case tagUnsaved:
		if d.w.Unsaved == nil {
			d.malformed()
		} else {
			d.refer(p, at, reflect.NewAt(d.w.Unsaved.Elem(), d.w.StandIn))
		}
	default:
		d.number(tag, p, at)
	}
}

type shapeKey struct {
	shape int
	plan  *plan
}

func (d *decoder) structure(p *plan, at unsafe.Pointer) {
	shape := d.below(len(d.shapes))
	if d.bad || p.kind != structKind {
		d.mismatch(p, "a struct")
		return
	}
	fields, ok := d.fieldsOf[shapeKey{shape, p}]
	if !ok {
		for _, name := range d.shapes[shape] {
			fields = append(fields, p.field(name))
		}
		d.fieldsOf[shapeKey{shape, p}] = fields
	}
	outer := d.where
	for i := 0; i < len(fields) && d.err == nil; i++ {
		if f := fields[i]; f == nil {
			d.skip(1)
		} else {
			d.where.owner, d.where.field = p.name, f.name
			d.value(f.plan, unsafe.Add(at, f.offset))
		}
	}
	d.where = outer
}

// list reads an array. One that has grown keeps the elements at its end, and one
// that has shrunk loses them.
func (d *decoder) list(p *plan, at unsafe.Pointer) {
	if k := p.typ.Kind(); k == reflect.Complex64 || k == reflect.Complex128 {
		p = d.w.plans.of(pairOf(k))
	}
	count := d.count(1)
	if p.kind != arrayKind {
		d.mismatch(p, "an array")
		return
	}
	for i := 0; i < min(count, p.typ.Len()) && d.err == nil; i++ {
		d.value(p.elem, p.elem.index(at, i))
	}
	d.skip(count - p.typ.Len())
}

func (d *decoder) refer(p *plan, at unsafe.Pointer, to reflect.Value) {
	if !to.IsValid() {
		d.refuse("it points at a system that the game no longer has")
		return
	}
	if p.kind < pointerKind || p.kind > referenceKind || !to.Type().AssignableTo(p.typ) {
		d.mismatch(p, "a "+typeName(to.Type()))
		return
	}
	p.value(at).Set(to)
}

// resource sets a reference. If the resource is not where it was, the variable
// keeps what it has.
func (d *decoder) resource(p *plan, at unsafe.Pointer, i int) {
	switch saved := d.resources[i]; {
	case d.found[i].IsValid():
		d.refer(p, at, d.found[i])
	case p.kind < pointerKind || p.kind > referenceKind:
		d.mismatch(p, "a reference")
	case saved.steady && len(saved.places) > 0 && p.value(at).IsNil():
		first := saved.places[0]
		d.refuse("it refers to what system %q held at %s, where there is now nothing", d.holders[first.holder].Name, strings.Join(first.steps, "."))
	}
}

// number reads a number of any kind into a variable of any kind that can hold it.
// A float may lose precision, but an integer must be exact.
func (d *decoder) number(tag byte, p *plan, at unsafe.Pointer) {
	v := p.value(at)
	switch {
	case tag >= tagSmall:
		d.integer(p, v, uint64(tag-tagSmall), false)
	case tag == tagPositive || tag == tagNegative:
		d.integer(p, v, d.uvarint(), tag == tagNegative)
	case tag == tagFloat32 && v.Kind() == reflect.Float32:
		*(*uint32)(at) = binary.LittleEndian.Uint32(d.bytes(4)) // a conversion could change a NaN
	case tag == tagFloat32:
		d.float(p, v, float64(math.Float32frombits(binary.LittleEndian.Uint32(d.bytes(4)))))
	case tag == tagFloat64:
		d.float(p, v, math.Float64frombits(binary.LittleEndian.Uint64(d.bytes(8))))
	default:
		d.malformed()
	}
}

// integer sets v to n, or if negative, to -1-n.
func (d *decoder) integer(p *plan, v reflect.Value, n uint64, negative bool) {
	signed, text := int64(n), func() string { return strconv.FormatUint(n, 10) }
	if negative {
		signed, text = ^signed, func() string { return strconv.FormatInt(^int64(n), 10) }
	}
	switch {
	case v.CanUint() && !negative && !v.OverflowUint(n):
		v.SetUint(n)
	case v.CanInt() && n <= math.MaxInt64 && !v.OverflowInt(signed):
		v.SetInt(signed)
	case v.CanFloat() && n <= math.MaxInt64:
		v.SetFloat(float64(signed))
	default:
		d.mismatch(p, text())
	}
}

func (d *decoder) float(p *plan, v reflect.Value, x float64) {
	switch whole := x == math.Trunc(x) && math.Abs(x) < 1<<63; {
	case v.CanFloat() && !v.OverflowFloat(x):
		v.SetFloat(x)
	case whole && x < 0:
		d.integer(p, v, uint64(^int64(x)), true)
	case whole:
		d.integer(p, v, uint64(x), false)
	default:
		d.mismatch(p, strconv.FormatFloat(x, 'g', -1, 64))
	}
}

// skip passes over some values.
func (d *decoder) skip(count int) {
	for ; count > 0 && !d.bad; count-- {
		switch tag := d.bytes(1)[0]; tag {
		case tagNil, tagFalse, tagTrue, tagUnsaved:
		case tagNegative, tagPositive, tagBlock, tagSystem, tagResource:
			d.uvarint()
		case tagFloat32:
			d.bytes(4)
		case tagFloat64:
			d.bytes(8)
		case tagText:
			d.text()
		case tagList:
			count += d.count(1)
		case tagStruct:
			if shape := d.below(len(d.shapes)); !d.bad {
				count += len(d.shapes[shape])
			}
		default:
			if tag < tagSmall {
				d.fail()
			}
		}
		if count-1 > len(d.rest) {
			d.fail()
		}
	}
}
