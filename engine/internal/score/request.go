package score

import (
	"errors"
	"math"

	"github.com/isotick/isotick/engine/internal/mix"
)

// These bound a sound's settings. The least pitch is 1/MaxPitch.
const (
	MaxVolume = 16
	MaxPitch  = 16
)

// An Optional is a value that may have been left out, as the zero Optional has.
type Optional[T any] struct {
	value T
	given bool
}

// Given returns a value that has not been left out.
func Given[T any](value T) Optional[T] { return Optional[T]{value, true} }

// Or returns the value, or another if it was left out.
func (o Optional[T]) Or(other T) T {
	if o.given {
		return o.value
	}
	return other
}

// A Request says how to play a sound, or how to change it. Settings that it leaves out stay as they are.
type Request struct {
	Volume, Pan, Pitch Optional[float32]
	// Fade is the number of samples that the change takes.
	Fade                 Optional[int64]
	Group                Optional[string]
	Loop, RealTime, Stop bool
}

func (r Request) applied(s mix.Settings) mix.Settings {
	s.Volume, s.Pan, s.Pitch = r.Volume.Or(s.Volume), r.Pan.Or(s.Pan), r.Pitch.Or(s.Pitch)
	return s
}

func (r Request) check() error {
	if math.IsNaN(float64(r.Volume.value + r.Pan.value + r.Pitch.value)) {
		return errors.New("a volume, pan or pitch is NaN")
	}
	return nil
}
