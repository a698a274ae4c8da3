package tape

import (
	"encoding/binary"
	"fmt"
	"math"
)

// decoder reads the fields of records. After its first error it yields zeros,
// so a caller reads a whole record and then checks once.
type decoder struct {
	chunks chunkReader
	err    error
}

func (d *decoder) damaged(how string) {
	if d.err == nil {
		d.err = fmt.Errorf("%w: before byte %d, %s", ErrDamaged, d.chunks.offset, how)
	}
}

func (d *decoder) byte() (b byte) {
	c := &d.chunks
	for d.err == nil && len(c.rest) == 0 {
		d.err = c.next()
	}
	if d.err == nil {
		b, c.rest = c.rest[0], c.rest[1:]
	}
	return b
}

// ReadByte lets the standard library decode varints.
func (d *decoder) ReadByte() (byte, error) { return d.byte(), nil }

// fixed reads a little-endian integer of n bytes.
func (d *decoder) fixed(n int) (x uint64) {
	for i := range n {
		x |= uint64(d.byte()) << (8 * i)
	}
	return x
}

func (d *decoder) float() float32 { return math.Float32frombits(uint32(d.fixed(4))) }

// number reads a varint that may not exceed limit.
func (d *decoder) number(limit uint64) uint64 {
	x, err := binary.ReadUvarint(d)
	if err != nil || x > limit {
		d.damaged(fmt.Sprintf("a number or length is over its limit of %d", limit))
		return 0
	}
	return x
}

// bytes appends a string of at most limit bytes to b.
func (d *decoder) bytes(b []byte, limit uint64) []byte {
	for n := d.number(limit); n > 0 && d.err == nil; n-- {
		b = append(b, d.byte())
	}
	return b
}
