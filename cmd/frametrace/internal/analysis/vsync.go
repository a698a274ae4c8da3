package analysis

import (
	"math"
	"slices"
)

// heldShare is the share of the time from which something counts as true of the whole run.
const heldShare = 0.9

func (f *frame) statedOff() bool { return f.interval == 0 }
func (f *frame) statedOn() bool  { return f.interval > 0 && !f.tearing }

// judgeVsync uses what the file states, and failing that what the times show.
// The pacer's own decisions are in the recording if decided is true.
func (r *Report) judgeVsync(frames []frame, decided bool) {
	// The pacer needs a moment to find a grid that it was not told of.
	const settleSeconds = 1.5
	if first := slices.IndexFunc(frames, func(f frame) bool { return f.period > 0 }); !r.Displayed && first > 0 && frames[first].at < settleSeconds {
		frames = frames[first:]
	}
	markSynced(frames, r.Displayed)
	r.VsyncShare = share(frames, func(f *frame) bool { return f.synced })
	off, on := share(frames, (*frame).statedOff) > heldShare, share(frames, (*frame).statedOn) > heldShare
	r.VsyncStated = off || on

	// Frame starts alone can hide a grid in their noise. They rule vsync out
	// only where they come faster than the reported rate allows.
	ruledOut := len(frames) >= blockSize &&
		(r.Displayed || decided || r.ReportedHz > 0 && r.FPS > r.ReportedHz*(1+sameRate))
	switch none := r.VsyncShare < chanceShare; {
	case off:
		r.Vsync = Off
	case none && on:
		r.Vsync = Asked
	case none && ruledOut:
		r.Vsync = Off
	case none || len(frames) < minFrames:
		r.Vsync = Unknown
	case !r.Displayed && !on && !r.reportedRight():
		r.Vsync = Steady
	case r.VsyncShare < heldShare:
		r.Vsync = Partly
	default:
		r.Vsync = Held
	}
	if !r.CountsMisses() {
		for i := range frames {
			frames[i].synced = false
		}
	}
}

// CountsMisses reports whether the game was seen to wait for refreshes. One that
// does not has none to miss.
func (r *Report) CountsMisses() bool {
	return r.Vsync == Held || r.Vsync == Partly || r.Vsync == Steady
}

// reportedRight reports whether the frames ever followed the reported rate.
func (r *Report) reportedRight() bool {
	return slices.ContainsFunc(r.Rates, func(rate Rate) bool { return near(rate.Hz, r.ReportedHz, sameRate) })
}

// markSynced finds the frames for which the game waited for the display. A
// compositor shows frames on refreshes with vsync off too; but then it discards
// frames, or their starts slide through the refresh period.
func markSynced(frames []frame, displayed bool) {
	const (
		window = 512 // long enough for starts to slide round twice at 0.4% off the rate
		// The length of the mean of the starts' phases as unit vectors: 1 if
		// they are all alike, and below this after one and a half turns.
		minCoherence = 0.25
		maxDiscarded = 0.05
	)
	for _, block := range blocks(frames, window) {
		var x, y, count, discarded float64
		for _, f := range block {
			if f.period > 0 {
				sin, cos := math.Sincos(2 * math.Pi * float64(f.latency) / f.period)
				x, y, count, discarded = x+cos, y+sin, count+1, discarded+float64(f.skipped)
			}
		}
		inStep, allShown := math.Hypot(x, y) > minCoherence*count, discarded <= maxDiscarded*count
		for i := range block {
			f := &block[i]
			f.synced = f.period > 0 && !f.statedOff() && (!displayed || allShown && (inStep || f.statedOn()))
		}
	}
}

// forgetCap drops a rate that may be only the game's own. With vsync off, a
// frame cap makes a grid too. Display times show the display's grid only if
// frames could not tear, and some were discarded or stayed longer than others.
func (r *Report) forgetCap(frames []frame) {
	if r.Vsync != Off || !r.VsyncStated || r.reportedRight() && r.Displayed {
		return
	}
	const enough = 0.01 // a capped game has a few slow frames too
	usual := usualLength(frames)
	uneven := share(frames, func(f *frame) bool {
		return f.period > 0 && !f.tearing && (f.skipped > 0 || math.Abs(float64(f.length)-usual) > f.period/2)
	})
	if !r.Displayed || uneven < enough {
		r.Rates = nil
	}
}
