package timing

import "slices"

// MinRefreshHz and MaxRefreshHz bound the refresh rates that a display is taken
// to have. A reported rate outside them counts as unknown, and none is measured.
const (
	MinRefreshHz = 5
	MaxRefreshHz = 800
)

// MissDelay is how many later frames a [MissCounter] must see before it can
// tell a late frame from the start of a lower frame rate.
const MissDelay = 19

const (
	// A game holds a cadence when framesAtCadence out of missWindow frames in a
	// row last that long. Fewer are felt as a stumble, not as a lower frame rate.
	missWindow      = MissDelay + 1
	framesAtCadence = 16
)

// A MissCounter defines a missed refresh, for [Stats.Missed] and for frametrace
// alike: it is a refresh for which a frame stays on screen beyond the cadence
// that the game holds.
//
// The cadence is the number of refreshes that the game means each frame to
// last, or, if that is more, the number that 16 of 20 frames in a row reach. So
// an even 30 frames a second on a 60 Hz display miss nothing, whether a cap or
// the load sets the pace, while frames of 1, 2, 1, 2 refreshes miss one in three.
//
// The zero value is ready to use.
type MissCounter struct {
	// These are rings of the latest frames, in which next is the oldest.
	refreshes, cadences [missWindow]int
	next                int
}

// Add takes the number of refreshes that the next frame lasted, which is 0 for
// a stall or a frame that followed no refreshes, and the number that it was
// meant to last, which is 0 if that is not known. It returns the missed
// refreshes and the cadence of the frame that was added [MissDelay] calls ago.
func (c *MissCounter) Add(refreshes, intended int) (missed, cadence int) {
	c.refreshes[c.next], c.cadences[c.next] = refreshes, intended
	c.next = (c.next + 1) % missWindow
	if held := c.heldCadence(); held > 1 {
		for i := range c.cadences {
			c.cadences[i] = max(c.cadences[i], held)
		}
	}
	cadence = max(c.cadences[c.next], 1)
	return max(c.refreshes[c.next]-cadence, 0), cadence
}

// heldCadence returns the cadence that the latest frames hold.
func (c *MissCounter) heldCadence() int {
	short := 0
	for _, refreshes := range &c.refreshes {
		if refreshes <= 1 {
			short++
		}
		if short > missWindow-framesAtCadence {
			return 1
		}
	}
	sorted := c.refreshes
	slices.Sort(sorted[:])
	return sorted[missWindow-framesAtCadence]
}
