// Package codec reads and writes the fields of recordings and packets.
//
// A [Coder] either writes the fields that it is given, or reads into them. So one
// function describes each layout, and reading cannot disagree with writing.
package codec

import (
	"encoding/binary"
	"fmt"
	"math"
)

// A Coder writes, unless Reading is set. Writing changes no field, and never fails.
// After a fault in reading there is nothing left to read, so a caller goes through
// all of its fields and then checks once.
type Coder struct {
	// B is what has been written, or what is still to be read.
	B       []byte
	Reading bool
	// More, if set, gives more to read when B runs out.
	More func() ([]byte, error)
	// Err is what first went wrong in reading: a [Fault], or an error from More.
	Err error

	joined []byte // holds a field that lay in several results of More
}

// A Fault says what is impossible in the data.
type Fault string

func (f Fault) Error() string { return string(f) }

// Require notes a fault in what is being read unless ok, and returns ok.
func (c *Coder) Require(ok bool, fault string) bool {
	if !ok && c.Reading && c.Err == nil {
		c.B, c.Err = nil, Fault(fault)
	}
	return ok
}

// Peek returns the next byte to be read, or 0 if there is none.
func (c *Coder) Peek() byte {
	for len(c.B) == 0 {
		if !c.Require(c.More != nil && c.Err == nil, "it ends too soon") {
			return 0
		}
		c.B, c.Err = c.More()
	}
	return c.B[0]
}

// next reads some bytes, which are valid until the next read. After a fault there are none.
func (c *Coder) next(size int) (b []byte) {
	if size > len(c.B) {
		return c.join(size)
	}
	b, c.B = c.B[:size], c.B[size:]
	return b
}

func (c *Coder) join(size int) []byte {
	for c.joined = c.joined[:0]; len(c.joined) < size; {
		if c.Peek(); c.Err != nil {
			return nil
		}
		c.joined = append(c.joined, c.next(min(size-len(c.joined), len(c.B)))...)
	}
	return c.joined
}

// Raw codes data whose size is known from other fields. What is read is not copied,
// and if More is set, it is valid only until the next read.
func (c *Coder) Raw(field *[]byte, size int) {
	if c.Reading {
		*field = c.next(size)
	} else {
		c.B = append(c.B, *field...)
	}
}

// Uint codes a little-endian integer of some bytes. It returns x, or what it has read.
func (c *Coder) Uint(x uint64, size int) uint64 {
	if !c.Reading {
		c.B = binary.LittleEndian.AppendUint64(c.B, x)[:len(c.B)+size]
		return x
	}
	x = 0
	for i, b := range c.next(size) {
		x |= uint64(b) << (8 * i & 63)
	}
	return x
}

// An Integer is a type that can be coded as one.
type Integer interface {
	~int | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Fixed codes little-endian integers, each of some bytes.
func Fixed[T Integer](c *Coder, size int, fields ...*T) {
	for _, field := range fields {
		if x := c.Uint(uint64(*field), size); c.Reading {
			*field = T(x)
		}
	}
}

// Number codes a varint that must be from low to high. A faulty one reads as low.
func Number[T Integer](c *Coder, field *T, low, high T) {
	if !c.Reading {
		c.B = binary.AppendUvarint(c.B, uint64(*field))
		return
	}
	var x uint64
	for shift, b := 0, uint64(0x80); b >= 0x80; shift += 7 {
		b = c.Uint(0, 1)
		c.Require(shift < 63 || b < 2, "a number is over its limit of 64 bits")
		x |= b & 0x7f << shift
	}
	if x < uint64(low) || x > uint64(high) {
		c.Require(false, fmt.Sprintf("a number or length is under %d, or over its limit of %d", low, high))
	}
	if *field = T(x); c.Err != nil {
		*field = low
	}
}

// Float codes numbers of four bytes.
func (c *Coder) Float(fields ...*float32) {
	for _, field := range fields {
		if bits := c.Uint(uint64(math.Float32bits(*field)), 4); c.Reading {
			*field = math.Float32frombits(uint32(bits))
		}
	}
}

// Flags codes up to eight flags as one byte, from its lowest bit.
func (c *Coder) Flags(flags ...*bool) {
	var bits uint64
	for i, flag := range flags {
		if *flag {
			bits |= 1 << i
		}
	}
	if bits = c.Uint(bits, 1); c.Reading && c.Require(bits>>len(flags) == 0, "an unknown flag is set") {
		for i, flag := range flags {
			*flag = bits>>i&1 != 0
		}
	}
}

// Bytes codes a length of at most limit, and then that much data, as Raw does.
func (c *Coder) Bytes(field *[]byte, limit int) {
	size := len(*field)
	Number(c, &size, 0, limit)
	c.Raw(field, size)
}

// String is Bytes for a string, of which it writes no more than the limit. Reading
// allocates nothing if the field already has that value.
func (c *Coder) String(field *string, limit int) {
	size := min(len(*field), limit)
	if Number(c, &size, 0, limit); !c.Reading {
		c.B = append(c.B, (*field)[:size]...)
	} else if b := c.next(size); string(b) != *field {
		*field = string(b)
	}
}
