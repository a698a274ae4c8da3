package schedule

import (
	"slices"
	"time"
)

const (
	// A cost is judged by the latest costSamples, but none is expected again
	// after costMemory. That is what brings the frame rate back when a load ends.
	costSamples, costMemory = 60, 1250 * time.Millisecond
	// maxFrameCost bounds the cost that a frame is planned for, at a little over
	// the period of 15 Hz. Slower frames are not worth making even.
	maxFrameCost = 70 * time.Millisecond
)

// A cost is the recent history of how long one kind of work took.
type cost struct {
	recent [costSamples]sample // a ring
	sorted [costSamples]time.Duration
	count  int // of all samples so far
	worst  time.Duration
}

type sample struct{ at, took time.Duration }

func (c *cost) add(now, took time.Duration) {
	took = min(took, maxFrameCost)
	slot, sorted := &c.recent[c.count%costSamples], c.sorted[:min(c.count+1, costSamples)]

	// The new cost takes the oldest one's place, or a new one, and moves until it is in order.
	i := c.count
	if c.count >= costSamples {
		i, _ = slices.BinarySearch(sorted, slot.took)
	}
	for ; i > 0 && sorted[i-1] > took; i-- {
		sorted[i] = sorted[i-1]
	}
	for ; i+1 < len(sorted) && sorted[i+1] < took; i++ {
		sorted[i] = sorted[i+1]
	}
	sorted[i], *slot = took, sample{now, took}
	c.count++

	// A spike is a quarter dearer than four costs in five. But two in a row are the
	// start of a load, which is expected to go on.
	usual := sorted[len(sorted)*4/5]
	c.worst = max(c.highestUpTo(usual+usual/4, now-costMemory), min(took, c.back(1)))
}

// highestUpTo returns the highest cost within the limit that was taken since an instant.
func (c *cost) highestUpTo(limit, since time.Duration) (highest time.Duration) {
	n := min(c.count, costSamples)
	if oldest := c.recent[(c.count-n)%costSamples]; oldest.at >= since {
		for c.sorted[n-1] > limit {
			n--
		}
		return c.sorted[n-1]
	}
	for age := 0; age < n; age++ {
		s := c.recent[(c.count-1-age)%costSamples]
		if s.at < since {
			break
		}
		if s.took <= limit {
			highest = max(highest, s.took)
		}
	}
	return highest
}

// back returns the cost that is age samples older than the latest, or 0.
func (c *cost) back(age int) time.Duration {
	if age >= c.count {
		return 0
	}
	return c.recent[(c.count-1-age)%costSamples].took
}

// frequentSpike returns the cost that one sample in twenty reaches.
func (c *cost) frequentSpike() time.Duration {
	return c.sorted[max(min(c.count, costSamples)-costSamples/20, 0)]
}

// typical returns the median, unless costs have since fallen below that.
func (c *cost) typical() time.Duration {
	return min(c.sorted[min(c.count, costSamples)/2], c.worst)
}

// high returns the most that the work is likely to take next time: a little over the
// highest recent cost that was not a spike, and more over if costs are spread widely.
func (c *cost) high() time.Duration { return c.worst + max(c.worst/50, (c.worst-c.typical())/6) }

// An estimate is what a frame is expected to cost.
type estimate struct {
	cpu  time.Duration // all of the CPU's work but the steps
	step time.Duration // each step
	gpu  time.Duration
}
