package schedule

import (
	"slices"
	"time"
)

const (
	// A cost is judged by the latest costSamples, and by none older than
	// costMemory. That is what brings the frame rate back when a load ends.
	costSamples, costMemory = 60, 1250 * time.Millisecond
	// maxFrameCost bounds the cost that a frame is planned for, at a little over
	// the period of 15 Hz. Slower frames are not worth making even.
	maxFrameCost = 70 * time.Millisecond
)

// A cost is the recent history of how long one kind of work took.
type cost struct {
	recent [costSamples]sample // a ring, from oldest
	sorted [costSamples]time.Duration
	oldest int
	n      int
}

type sample struct{ at, took time.Duration }

func (c *cost) add(now, took time.Duration) {
	for c.n == costSamples || c.n > 0 && now-c.recent[c.oldest].at > costMemory {
		i, _ := slices.BinarySearch(c.sorted[:c.n], c.recent[c.oldest].took)
		copy(c.sorted[i:], c.sorted[i+1:c.n])
		c.oldest, c.n = (c.oldest+1)%costSamples, c.n-1
	}
	took = min(took, maxFrameCost)
	i, _ := slices.BinarySearch(c.sorted[:c.n], took)
	copy(c.sorted[i+1:], c.sorted[i:c.n])
	c.sorted[i] = took
	c.recent[(c.oldest+c.n)%costSamples] = sample{now, took}
	c.n++
}

// back returns the sample that is age samples older than the latest, or zero.
func (c *cost) back(age int) sample {
	if age >= c.n {
		return sample{}
	}
	return c.recent[(c.oldest+c.n-1-age)%costSamples]
}

// typical returns the median.
func (c *cost) typical() time.Duration {
	if c.n == 0 {
		return 0
	}
	return c.sorted[c.n/2]
}

// high returns the most that the work is likely to take next time: a little
// over the highest recent cost that was not a spike. A spike is a quarter dearer than four costs in
// five. Two in a row are the start of a load, which is expected to go on.
func (c *cost) high() time.Duration {
	if c.n == 0 {
		return 0
	}
	usual := c.sorted[c.n*4/5]
	i := c.n - 1
	for c.sorted[i] > usual+usual/4 {
		i--
	}
	high := max(c.sorted[i], min(c.back(0).took, c.back(1).took))
	return high + high/50
}

// An estimate is what a frame is expected to cost.
type estimate struct {
	cpu  time.Duration // all of the CPU's work but the steps
	step time.Duration // each step
	gpu  time.Duration
}
