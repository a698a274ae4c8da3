package trace

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/isotick/isotick/timing/trace/internal/table"
)

// A present is one row of a capture.
type present struct {
	stamp   float64       // its time, in the file's unit
	length  time.Duration // from then to the next frame's start, or 0 if the file does not say
	latency time.Duration // from then to the screen, or unshown
	place   int32         // where it stands in the file
	sync    sync
}

// A swapChain is the rows of one window, and the recording that they become.
// That lacks the first and the last present: layout 1 cannot tell when the
// first frame started, and layout 2 never writes the last.
type swapChain struct {
	*Recording
	presents  []present
	generated int
}

// addPresent records a frame, given its start and the time of its stamp.
func (c *swapChain) addPresent(p present, start, stamped time.Duration) {
	t := times{start, unshown}
	if p.latency != unshown {
		t.display = stamped + p.latency
	}
	c.add(t, int(p.place))
	c.syncs = append(c.syncs, p.sync)
}

// timeFromPresents makes the frames of layout 1, whose stamps are the calls to
// Present, in seconds.
func (c *swapChain) timeFromPresents() {
	called := func(p present) time.Duration {
		return table.Nanoseconds((p.stamp-c.presents[0].stamp)*1e9) - c.presents[0].length
	}
	for i := 1; i < len(c.presents)-1; i++ {
		before, p := c.presents[i-1], c.presents[i]
		c.addPresent(p, called(before)+before.length, called(p))
	}
}

// timeFromStarts makes the frames of layout 2, whose stamps are their starts.
// PresentMon's capture app writes those to as few as four digits. Stamps that
// coarse give way to the sum of the frame times, for as long as the two agree.
func (c *swapChain) timeFromStarts(unit float64) {
	const fine = time.Microsecond
	var start time.Duration
	var precision precision
	for i := 1; i < len(c.presents); i++ {
		p := c.presents[i]
		stamped, summed := table.Nanoseconds((p.stamp-c.presents[1].stamp)*unit), start+c.presents[i-1].length
		grain := table.Nanoseconds(min(unit*precision.grain(p.stamp), table.MaxSpan))
		start = stamped
		if i > 1 && grain > fine && c.presents[i-1].length != 0 && (summed-stamped).Abs() <= grain {
			start = summed
		}
		c.addPresent(p, start, start)
	}
}

// precision is the most significant digits that a column's numbers have had.
type precision int

// grain takes in a number, and returns what its last digit stands for.
func (p *precision) grain(v float64) float64 {
	const exact = 12 // so many digits have no grain worth finding
	if v == 0 || *p >= exact {
		return 0
	}
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(math.Abs(v), 'e', -1, 64), "e")
	*p = max(*p, precision(len(digits)-strings.Count(digits, ".")))
	power, _ := strconv.Atoi(exponent) // FormatFloat wrote it
	return math.Pow10(power + 1 - int(*p))
}

// A step is the rise from one stamp to the next that differs, and the length in
// nanoseconds that the frames between them state.
type step struct{ rise, length float64 }

func firstSteps(chains []*swapChain) []step {
	// Lengths are printed to 100 ns, so this many steps fix a unit to under 0.1 ppm.
	const enough = 10_000
	var steps []step
	for _, c := range chains {
		var length float64
		for i := 1; i < len(c.presents) && len(steps) < enough; i++ {
			length += float64(c.presents[i-1].length)
			if rise := c.presents[i].stamp - c.presents[i-1].stamp; rise != 0 {
				if length > 0 {
					steps = append(steps, step{math.Abs(rise), length})
				}
				length = 0
			}
		}
	}
	return steps
}

// findUnit returns the nanoseconds in a unit of layout 2's stamps, or false if
// most frames do not agree on one. Some may differ, where rows were lost. The
// stamps are in milliseconds, in seconds, or in ticks of a counter whose
// frequency the file does not state.
func findUnit(chains []*swapChain, ticks bool) (float64, bool) {
	steps := firstSteps(chains)
	if len(steps) == 0 {
		return 0, len(chains) == 0 || len(chains[0].presents) < 2
	}
	slices.SortFunc(steps, func(a, b step) int { return cmp.Compare(a.length/a.rise, b.length/b.rise) })
	usual := steps[len(steps)/2].length / steps[len(steps)/2].rise
	for _, unit := range []float64{float64(time.Millisecond), float64(time.Second)} {
		if !ticks && unit/2 < usual && usual < 2*unit { // coarse stamps are far out in any one step
			return unit, true
		}
	}
	var sum step
	agree := 0
	for _, s := range steps {
		if math.Abs(s.length/s.rise/usual-1) < 0.01 {
			sum.rise, sum.length, agree = sum.rise+s.rise, sum.length+s.length, agree+1
		}
	}
	unit := sum.length / sum.rise
	// The usual counter ticks at 10 MHz, and a power of ten can be had exactly.
	if power := math.Pow10(int(math.Round(math.Log10(unit)))); math.Abs(unit/power-1) < 0.001 {
		unit = power
	}
	return unit, 2*agree > len(steps)
}
