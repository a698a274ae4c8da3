package gate

import (
	"math"
	"time"

	"github.com/isotick/isotick/platform"
)

// numControls exceeds every valid platform.Control.
const numControls = 1024

// A Cell is one control's state since an input last settled.
type Cell struct {
	Value                      float32
	Held                       bool
	Presses, Releases, Repeats uint32
	// Modifiers are those of all its presses and repeats. Phase and Age are the
	// first press's, as in input.Button.
	Modifiers platform.Modifiers
	Phase     float32
	Age       time.Duration
}

// merge adds the state of another control that means the same thing.
func (a *Cell) merge(b *Cell) {
	if b.Presses > 0 && (a.Presses == 0 || b.Phase < a.Phase || b.Phase == a.Phase && b.Age > a.Age) {
		a.Phase, a.Age = b.Phase, b.Age
	}
	a.Value, a.Held, a.Modifiers = max(a.Value, b.Value), a.Held || b.Held, a.Modifiers|b.Modifiers
	a.Presses, a.Releases, a.Repeats = a.Presses+b.Presses, a.Releases+b.Releases, a.Repeats+b.Repeats
}

// Relative reports whether c measures movement since the last step, rather
// than a position.
func Relative(c platform.Control) bool { return c >= platform.WheelLeft && c <= platform.MotionDown }

// Level returns a value from 0 to 1 as a stick or trigger has it: in as many steps as
// the hardware has, and exact in two bytes.
func Level(value float32) uint16 { return uint16(math.Round(float64(value) * math.MaxUint16)) }

// FromLevel is the inverse of Level.
func FromLevel(level uint16) float32 { return float32(level) / math.MaxUint16 }
