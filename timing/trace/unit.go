package trace

import (
	"math"
	"slices"
	"time"
)

// unit finds the unit of a column of frame starts, from a column of frame
// lengths. PresentMon 2 writes starts in milliseconds, in seconds, or in ticks
// of a counter whose frequency it does not record.
type unit struct {
	seen  bool
	pairs []unitPair
}

type unitPair struct{ step, length float64 }

// add takes the step from one start to the next, and the length of that frame.
func (u *unit) add(step int64, length time.Duration) {
	// Lengths are printed to 100 ns, so this many pairs fix a unit to under 0.1 ppm.
	const enough = 10_000
	u.seen = true
	if step > 0 && length > 0 && len(u.pairs) < enough {
		u.pairs = append(u.pairs, unitPair{float64(step), float64(length)})
	}
}

// nanoseconds returns the length of the unit, or false if most frames do not
// agree on one. Some may differ, where rows were lost.
func (u *unit) nanoseconds() (float64, bool) {
	if len(u.pairs) == 0 {
		return 0, false
	}
	ratios := make([]float64, len(u.pairs))
	for i, p := range u.pairs {
		ratios[i] = p.length / p.step
	}
	slices.Sort(ratios)
	median := ratios[len(ratios)/2]

	var sum unitPair
	agree := 0
	for _, p := range u.pairs {
		if math.Abs(p.length/p.step/median-1) < 0.01 {
			sum.step, sum.length, agree = sum.step+p.step, sum.length+p.length, agree+1
		}
	}
	scale := sum.length / sum.step
	// The usual units are powers of ten, and those can be had exactly.
	if power := math.Pow10(int(math.Round(math.Log10(scale)))); math.Abs(scale/power-1) < 0.001 {
		scale = power
	}
	return scale, 2*agree > len(u.pairs)
}
