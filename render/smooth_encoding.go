package render

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/isotick/isotick/timing"
)

// numbers returns the parts of v in place. Every Value consists of float32s alone.
func numbers[T Value](v *T) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(v)), unsafe.Sizeof(*v)/unsafe.Sizeof(float32(0)))
}

// smoothJSON is the form of a Smooth in JSON.
type smoothJSON struct {
	From []float32    `json:"from"`
	To   []float32    `json:"to"`
	Tick *timing.Tick `json:"tick,omitempty"` // nil before the first write
}

// MarshalJSON writes the value, the one before it and the tick of the last write,
// as in {"from":[1,2],"to":[3,4],"tick":7}. NaN and infinity are errors.
func (s smoothState[T]) MarshalJSON() ([]byte, error) {
	stored := smoothJSON{From: numbers(&s.from), To: numbers(&s.to)}
	if s.stamp != 0 {
		tick := s.stamp - 1
		stored.Tick = &tick
	}
	text, err := json.Marshal(stored)
	return text, s.named(err)
}

// UnmarshalJSON reads what MarshalJSON wrote. After an error, and for null or {},
// s is unchanged.
func (s *smoothState[T]) UnmarshalJSON(text []byte) error {
	if trimmed := bytes.TrimSpace(text); !bytes.HasPrefix(trimmed, []byte("{")) && string(trimmed) != "null" {
		return s.named(fmt.Errorf(`got %.40s, want an object with "from", "to" and "tick"`, trimmed))
	}
	var stored smoothJSON
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&stored); err != nil {
		return s.named(err)
	}
	if stored.From == nil && stored.To == nil && stored.Tick == nil {
		return nil
	}
	if n := len(numbers(&s.to)); len(stored.From) != n || len(stored.To) != n {
		return s.named(fmt.Errorf(`"from" has %d numbers and "to" has %d, want %d in each`, len(stored.From), len(stored.To), n))
	}
	*s = smoothState[T]{}
	copy(numbers(&s.from), stored.From)
	copy(numbers(&s.to), stored.To)
	if stored.Tick != nil {
		s.stamp = *stored.Tick + 1
	}
	return nil
}

// GobEncode writes all that MarshalJSON does, and keeps every bit of each number.
func (s smoothState[T]) GobEncode() ([]byte, error) {
	data := binary.LittleEndian.AppendUint64(nil, uint64(s.stamp))
	return binary.Append(data, binary.LittleEndian, slices.Concat(numbers(&s.from), numbers(&s.to)))
}

// GobDecode reads what GobEncode wrote. After an error, s is unchanged.
func (s *smoothState[T]) GobDecode(data []byte) error {
	const stampSize = 8
	valueSize := int(unsafe.Sizeof(s.to))
	if want := stampSize + 2*valueSize; len(data) != want {
		return s.named(fmt.Errorf("got %d bytes, want %d: the data is damaged, or of another type", len(data), want))
	}
	s.stamp = timing.Tick(binary.LittleEndian.Uint64(data))
	_, errFrom := binary.Decode(data[stampSize:], binary.LittleEndian, numbers(&s.from))
	_, errTo := binary.Decode(data[stampSize+valueSize:], binary.LittleEndian, numbers(&s.to))
	return s.named(errors.Join(errFrom, errTo))
}

// named adds the type's name to an error, if there is one.
func (s *smoothState[T]) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("render: Smooth[%T]: %w", s.to, err)
}
