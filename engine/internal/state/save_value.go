package state

import (
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"strconv"
	"time"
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
		if !p.isLink() {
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
		d.structure(&scope{extent: extent{at, p, 1}, owner: ownerName(p, d.where.String())})
	case tagMarshalled:
		d.unmarshal(p, at)
	case tagList:
		d.list(p, at)
	case tagBlock:
		if block := d.below(len(d.records)); !d.bad {
			d.link(reference{p, at, block, d.where})
		}
	case tagSystem:
		if holder := d.below(len(d.holders)); !d.bad {
			d.system(p, at, &d.holders[holder])
		}
	case tagResource:
		if resource := d.below(len(d.resources)); !d.bad {
			d.resource(p, at, resource)
		}
	case tagUnsaved:
		d.snapshot(p, at, d.StandIn)
	case tagSnapshot:
		if n := d.below(len(d.Snapshots)); !d.bad {
			d.snapshot(p, at, d.Snapshots[n])
		}
	default:
		d.number(tag, p, at)
	}
}

func (d *decoder) snapshot(p *plan, at, handle unsafe.Pointer) {
	if d.w.Snapshot == nil || handle == nil {
		d.malformed()
		return
	}
	d.refer(p, at, reflect.NewAt(d.w.Snapshot.Elem(), handle))
}

func (d *decoder) unmarshal(p *plan, at unsafe.Pointer) {
	data, zone := d.text(), string(d.text())
	to, ok := p.value(at).Addr().Interface().(Encoded)
	if !ok || d.bad || !marshalsItself(p.typ) {
		d.mismatch(p, "a value that marshals itself")
		return
	}
	if err := to.UnmarshalBinary(slices.Clone(data)); err != nil {
		d.refuse("%v", err)
	}
	if t, ok := to.(*time.Time); ok {
		*t = t.In(d.zone(zone, *t))
	}
}

// zone returns the time zone of a name, if the game has named it or this system has it, and
// it agrees with the offset that t was saved with. Otherwise it makes one that does. Times
// that shared a zone do so again, since == and maps compare zones by their addresses.
func (d *decoder) zone(name string, t time.Time) *time.Location {
	const mostZones = 100
	_, offset := t.Zone()
	if _, met := d.zones[name]; !met && len(d.zones) < mostZones && name != "" {
		d.zones[name], _ = time.LoadLocation(name) // It is nil if there is none.
	}
	fixed := name + " at " + strconv.Itoa(offset)
	for _, zone := range append(slices.Clip(d.w.zones), d.zones[name], d.zones[fixed]) {
		if zone != nil && zone.String() == name {
			if _, there := t.In(zone).Zone(); there == offset {
				return zone
			}
		}
	}
	d.zones[fixed] = time.FixedZone(name, offset)
	return d.zones[fixed]
}

// list reads an array. One that has grown keeps the elements at its end.
func (d *decoder) list(p *plan, at unsafe.Pointer) {
	if k := p.typ.Kind(); k == reflect.Complex64 || k == reflect.Complex128 {
		p = d.w.plans.of(pairOf(k))
	}
	count := d.count(1)
	if p.kind != arrayKind || count > p.typ.Len() && !d.Lossy {
		d.mismatch(p, "an array of "+strconv.Itoa(count))
		return
	}
	for i := 0; i < min(count, p.typ.Len()) && d.err == nil; i++ {
		d.value(p.elem, p.elem.index(at, i))
	}
	d.skip(count - p.typ.Len())
}

func (d *decoder) system(p *plan, at unsafe.Pointer, h *Holder) {
	switch {
	case h.System != nil:
		d.refer(p, at, reflect.ValueOf(h.System))
	case h.Name == "" && p.isLink():
		p.value(at).SetZero()
	default:
		d.refuse("it points at the system %q, which the game no longer has%s", h.Name, Mend(h.Name))
	}
}

func (d *decoder) refer(p *plan, at unsafe.Pointer, to reflect.Value) {
	if to.Kind() == p.typ.Kind() && to.Kind() == reflect.Func && to.CanConvert(p.typ) {
		to = to.Convert(p.typ)
	}
	if !p.isLink() || !to.Type().AssignableTo(p.typ) {
		d.mismatch(p, "a "+bareName(to.Type().String()))
		return
	}
	p.value(at).Set(to)
}

// number reads a number of any kind into a variable of any kind that can hold it exactly.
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
	case v.CanFloat() && n <= math.MaxInt64 && (d.Lossy || float64(signed) < 1<<63 && int64(float64(signed)) == signed):
		d.float(p, v, float64(signed))
	default:
		d.mismatch(p, text())
	}
}

func (d *decoder) float(p *plan, v reflect.Value, x float64) {
	switch whole := x == math.Trunc(x) && math.Abs(x) < 1<<63; {
	case v.CanFloat():
		if v.SetFloat(x); v.Float() != x && !math.IsNaN(x) && (!d.Lossy || v.OverflowFloat(x)) {
			d.mismatch(p, strconv.FormatFloat(x, 'g', -1, 64))
		}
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
		case tagNegative, tagPositive, tagBlock, tagSystem, tagResource, tagSnapshot:
			d.uvarint()
		case tagFloat32:
			d.bytes(4)
		case tagFloat64:
			d.bytes(8)
		case tagMarshalled:
			d.text()
			d.text()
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
