package wire

import (
	"encoding/binary"
	"strings"
	"unicode/utf8"
)

var order = binary.LittleEndian

// A coder either writes the fields that it is given, or reads into them. So one function
// describes each layout, and reading cannot disagree with writing. Once a packet is damaged
// there is nothing left to read, so a caller goes through all the fields and then checks once.
type coder struct {
	// b is what has been written, or what is still to be read.
	b                []byte
	reading, damaged bool
}

// require marks a packet that is being read as damaged unless ok, and returns ok.
func (c *coder) require(ok bool) bool {
	if !ok && c.reading {
		c.b, c.damaged = nil, true
	}
	return ok
}

// fixed codes values of fixed size, given by pointers.
func (c *coder) fixed(fields ...any) {
	for _, field := range fields {
		if !c.reading {
			c.b, _ = binary.Append(c.b, order, field) // It fails only for a type of no fixed size.
		} else if size, err := binary.Decode(c.b, order, field); c.require(err == nil) {
			c.b = c.b[size:]
		}
	}
}

// number codes a varint that must be from low to high. A damaged one reads as low.
func number[T ~int | ~int64 | ~uint8 | ~uint64](c *coder, field *T, low, high T) {
	if !c.reading {
		c.b = binary.AppendUvarint(c.b, uint64(*field))
		return
	}
	x, size := binary.Uvarint(c.b)
	if *field = low; c.require(size > 0 && x >= uint64(low) && x <= uint64(high)) {
		*field, c.b = T(x), c.b[size:]
	}
}

// bytes codes data whose size is known from other fields. What is read is not copied.
func (c *coder) bytes(field *[]byte, size int) {
	if !c.reading {
		c.b = append(c.b, *field...)
	} else if c.require(size <= len(c.b)) {
		*field, c.b = c.b[:size], c.b[size:]
	}
}

// Clip returns as much of s as a packet carries.
func Clip(s string) string { return strings.ToValidUTF8(s[:min(len(s), MaxText)], "") }

func (c *coder) text(field *string) {
	b := []byte(Clip(*field))
	size := len(b)
	number(c, &size, 0, MaxText)
	c.bytes(&b, size)
	c.require(utf8.Valid(b))
	*field = string(b)
}
