package analysis

import (
	"math"
	"slices"
)

// heldShare is the share of the time on the beat from which vsync counts as held.
const heldShare = 0.9

func (r *Report) judgeVsync(b *beat) {
	frames := b.frames
	// The pacer needs a moment to find a beat that it was not told of.
	const settleSeconds = 1.5
	if first := slices.IndexFunc(frames, func(h held) bool { return h.period > 0 }); !b.displayed && first > 0 && frames[first].at < settleSeconds {
		frames = frames[first:]
	}
	all, paced := playTime(frames)
	if len(frames) < minFrames || all == 0 {
		return
	}
	if b.displayed {
		paced = pacedTime(frames)
	}
	switch r.VsyncShare = paced / all; {
	case r.VsyncShare < chanceShare:
		r.Vsync = Off
	case !b.displayed && !r.reportedRight():
		r.Vsync = Steady
	case r.VsyncShare < heldShare:
		r.Vsync = Partly
	default:
		r.Vsync = Held
	}
}

// reportedRight reports whether the frames ever followed the reported rate.
func (r *Report) reportedRight() bool {
	for _, rate := range r.Rates {
		if near(rate.Hz, r.ReportedHz, roundingShare) {
			return true
		}
	}
	return false
}

// pacedTime returns the nanoseconds in which the game waited for the display.
// A compositor shows frames on refreshes with vsync off too; but then it
// discards frames, or their starts slide through the refresh period.
func pacedTime(frames []held) (paced float64) {
	const (
		window = 512 // long enough for starts to slide round twice at 0.4% off the rate
		// The length of the mean of the starts' phases as unit vectors: 1 if
		// they are all alike, and below this after one and a half turns.
		minCoherence = 0.25
		maxDiscarded = 0.05
	)
	for _, block := range blocks(frames, window) {
		var x, y, count, discarded float64
		for _, h := range block {
			if h.period > 0 {
				sin, cos := math.Sincos(2 * math.Pi * float64(h.latency/h.period))
				x, y, count, discarded = x+cos, y+sin, count+1, discarded+float64(h.skipped)
			}
		}
		if math.Hypot(x, y) > minCoherence*count && discarded <= maxDiscarded*count {
			_, onBeat := playTime(block)
			paced += onBeat
		}
	}
	return paced
}
