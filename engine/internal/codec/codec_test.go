package codec

import (
	"bytes"
	"errors"
	"io"
	"math"
	"testing"
)

type sample struct {
	name        string
	count       uint64
	small       uint16
	level       float32
	first, last bool
}

func (s *sample) code(c *Coder) {
	c.String(&s.name, 20)
	Number(c, &s.count, 1, math.MaxUint64)
	Fixed(c, 2, &s.small)
	c.Float(&s.level)
	c.Flags(&s.first, &s.last)
}

func written() (sample, []byte) {
	s, c := sample{"a long enough name", math.MaxUint64, 513, -0.25, false, true}, Coder{}
	s.code(&c)
	return s, c.B
}

// inPieces reads data a few bytes at a time, through one buffer.
func inPieces(data []byte, size int) *Coder {
	r, buffer := bytes.NewReader(data), make([]byte, size)
	return &Coder{Reading: true, More: func() ([]byte, error) {
		n, err := r.Read(buffer)
		return buffer[:n], err
	}}
}

func TestFieldsComeBackHoweverTheDataIsSplit(t *testing.T) {
	want, data := written()
	for size := 1; size <= len(data); size++ {
		var got sample
		c := inPieces(data, size)
		if got.code(c); got != want || c.Err != nil {
			t.Errorf("pieces of %d give %+v, %v", size, got, c.Err)
		}
	}
}

func TestDataThatIsCutShortIsNoticed(t *testing.T) {
	_, data := written()
	for size := range len(data) {
		whole, pieces := &Coder{B: data[:size], Reading: true}, inPieces(data[:size], 3)
		new(sample).code(whole)
		new(sample).code(pieces)
		if _, isFault := errors.AsType[Fault](whole.Err); !isFault || !errors.Is(pieces.Err, io.EOF) {
			t.Errorf("%d bytes give %v, and in pieces %v", size, whole.Err, pieces.Err)
		}
	}
}

func TestImpossibleFieldsAreFaults(t *testing.T) {
	for name, data := range map[string][]byte{
		"a long string":   append([]byte{21}, bytes.Repeat([]byte{1}, 29)...),
		"a low number":    {0, 0, 0, 0, 0, 0, 0, 0, 0},
		"65 bits":         {0, 255, 255, 255, 255, 255, 255, 255, 255, 255, 2, 0, 0, 0, 0, 0, 0, 0},
		"an unknown flag": {0, 1, 0, 0, 0, 0, 0, 0, 4},
	} {
		c := Coder{B: data, Reading: true}
		if new(sample).code(&c); c.Err == nil {
			t.Errorf("%s passes", name)
		}
	}
}
