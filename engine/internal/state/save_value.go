package state

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"time"
	"unsafe"
)

// next reads the start of a value: its tag, and the number that follows that, if any. For a
// float that is its bits, and for a string, its length.
func (d *decoder) next() (tag byte, n uint64) {
	switch tag = d.bytes(1)[0]; {
	case tag >= tagSmall:
		return tagPositive, uint64(tag - tagSmall)
	case tag <= tagTrue || tag == tagUnsaved:
		return tag, 0
	case tag == tagFloat32:
		return tag, uint64(binary.LittleEndian.Uint32(d.bytes(4)))
	case tag == tagFloat64:
		return tag, binary.LittleEndian.Uint64(d.bytes(8))
	}
	expect(tag <= tagMarshalled)
	return tag, d.uvarint()
}

// skip passes over some values.
func (d *decoder) skip(count uint64) {
	for ; count > 0; count-- {
		switch tag, n := d.next(); tag {
		case tagText:
			d.bytes(n)
		case tagMarshalled:
			d.bytes(n)
			d.bytes(d.uvarint())
		case tagList:
			expect(n <= uint64(len(d.reader)))
			count += n
		case tagStruct:
			count += uint64(len(*item(d.shapes, n)))
		}
	}
}

// value reads one value into the variable at an address.
func (d *decoder) value(p *plan, at unsafe.Pointer) {
	switch tag, n := d.next(); {
	case tag == tagNil && p.isLink():
		p.value(at).SetZero()
	case (tag == tagFalse || tag == tagTrue) && p.typ.Kind() == reflect.Bool:
		*(*bool)(at) = tag == tagTrue
	case tag == tagPositive || tag == tagNegative:
		d.integer(p, at, n, tag == tagNegative)
	case tag == tagFloat32 && p.typ.Kind() == reflect.Float32:
		*(*uint32)(at) = uint32(n) // A conversion could change a NaN.
	case tag == tagFloat32:
		d.float(p, at, float64(math.Float32frombits(uint32(n))))
	case tag == tagFloat64:
		d.float(p, at, math.Float64frombits(n))
	case tag == tagText && p.kind == stringKind:
		*(*string)(at) = string(d.bytes(n))
	case tag == tagStruct:
		d.structure(&scope{extent: extent{at, p, 1}, field: d.where.String()}, *item(d.shapes, n))
	case tag == tagMarshalled && marshalsItself(p.typ):
		d.unmarshal(p.value(at).Addr().Interface().(Encoded), d.bytes(n), string(d.bytes(d.uvarint())))
	case tag == tagList:
		d.list(p, at, n)
	case tag == tagBlock:
		d.link(link{plan: p, at: at, to: item(d.blocks, n), where: d.where})
	case tag == tagSystem:
		d.system(p, at, item(d.holders, n))
	case tag == tagResource:
		d.resource(p, at, item(d.resources, n))
	case tag == tagUnsaved:
		expect(d.StandIn != nil)
		d.refer(p, at, reflect.NewAt(d.w.Snapshot.Elem(), d.StandIn))
	case tag == tagSnapshot:
		handle := *item(d.Snapshots, n)
		d.refer(p, at, reflect.NewAt(d.w.Snapshot.Elem(), handle))
	default:
		d.mismatch(p, [...]string{tagNil: "nil", tagFalse: "a bool", tagTrue: "a bool", tagText: "a string", tagMarshalled: "a value that marshals itself"}[tag])
	}
}

func (d *decoder) unmarshal(to Encoded, data []byte, zone string) {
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
func (d *decoder) list(p *plan, at unsafe.Pointer, count uint64) {
	if p.kind != arrayKind || count > uint64(p.length) && !d.Lossy {
		d.mismatch(p, fmt.Sprint("an array of ", count))
	}
	fitting := min(count, uint64(p.length))
	for i := range int(fitting) {
		d.value(p.elem, p.elem.index(at, i))
	}
	d.skip(count - fitting)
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
	}
	p.value(at).Set(to)
}

// integer sets a number of any kind to n, or if negative, to -1-n. It must hold that exactly.
func (d *decoder) integer(p *plan, at unsafe.Pointer, n uint64, negative bool) {
	signed := int64(n)
	if negative {
		signed = ^signed
	}
	switch v := p.value(at); {
	case v.CanUint() && !negative && !v.OverflowUint(n):
		v.SetUint(n)
	case n > math.MaxInt64:
		d.mismatch(p, n)
	case v.CanInt() && !v.OverflowInt(signed):
		v.SetInt(signed)
	case v.CanFloat() && (d.Lossy || float64(signed) < 1<<63 && int64(float64(signed)) == signed):
		d.float(p, at, float64(signed))
	default:
		d.mismatch(p, signed)
	}
}

func (d *decoder) float(p *plan, at unsafe.Pointer, x float64) {
	switch v := p.value(at); {
	case v.CanFloat():
		if v.SetFloat(x); v.Float() != x && !math.IsNaN(x) && (!d.Lossy || v.OverflowFloat(x)) {
			d.mismatch(p, x)
		}
	case x != math.Trunc(x) || math.Abs(x) >= 1<<63:
		d.mismatch(p, x)
	case x < 0:
		d.integer(p, at, uint64(^int64(x)), true)
	default:
		d.integer(p, at, uint64(x), false)
	}
}
