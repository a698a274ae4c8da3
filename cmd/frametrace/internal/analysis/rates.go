package analysis

import (
	"cmp"
	"math"
	"slices"
)

const (
	// sameShare is how far apart two estimates of one period may be.
	sameShare = 0.03
	// roundingShare is how far a reported rate may be from the truth and still
	// be right: 59.94 Hz is often reported as 59.
	roundingShare = 0.02
)

// A group is the frames that follow one period.
type group struct {
	period float64 // a running mean, in ns
	frames int
	time   float64 // in ns
	from   float64

	into  *group // the group that it counts toward, or nil if it is ignored
	parts int32  // how many periods of that make one of this
	fit   lineFit
}

// identifyRates finds the few refresh rates behind the frames' estimates of
// their periods, longest held first, and gives each frame its exact period.
func identifyRates(frames []held, reportedHz float64) []Rate {
	groups, member := groupPeriods(frames)
	total, _ := playTime(frames)
	merge(groups, total, reportedHz)

	var current *group
	for i := range frames {
		h := &frames[i]
		var g *group
		if h.period > 0 {
			g = groups[member[i]].into
			h.refreshes *= groups[member[i]].parts
		}
		if g != nil {
			g.fit.add(*h, g.period, g != current)
		}
		current = g
	}
	var rates []Rate
	for _, g := range groups {
		if g.into == g {
			g.period = g.fit.slope(g.period)
			rates = append(rates, Rate{1e9 / g.period, g.time / total, g.from})
		}
	}
	for i := range frames {
		if h := &frames[i]; h.period > 0 {
			if h.period = 0; groups[member[i]].into != nil {
				h.period = float32(groups[member[i]].into.period)
			}
		}
	}
	slices.SortStableFunc(rates, func(a, b Rate) int { return cmp.Compare(b.Share, a.Share) })
	return rates
}

// groupPeriods returns the groups, and the index of each frame's.
func groupPeriods(frames []held) (groups []*group, member []uint16) {
	// Plausible periods fill under 200 groups, unless their means are led astray.
	const most = 256
	member = make([]uint16, len(frames))
	last := -1
	for i, h := range frames {
		if h.period == 0 {
			continue
		}
		matches := func(g *group) bool { return near(float64(h.period), g.period, sameShare) }
		if last < 0 || !matches(groups[last]) {
			last = slices.IndexFunc(groups, matches)
		}
		if last < 0 && len(groups) == most {
			frames[i].period, frames[i].refreshes = 0, 0
			continue
		} else if last < 0 {
			last, groups = len(groups), append(groups, &group{from: h.at})
		}
		g := groups[last]
		g.frames++
		g.period += (float64(h.period) - g.period) / float64(g.frames)
		g.time += float64(h.length)
		member[i] = uint16(last)
	}
	return groups, member
}

// merge counts a period that is a multiple of another, or of the reported one,
// as that one at a lower cadence. It ignores those that hardly occur.
func merge(groups []*group, total, reportedHz float64) {
	const minShare, minTime = 0.05, 10e9 // either is enough
	var kept []*group
	byPeriod := slices.SortedFunc(slices.Values(groups), func(a, b *group) int { return cmp.Compare(a.period, b.period) })
	for _, g := range byPeriod {
		parts := int32(1)
		if reportedHz > 0 {
			parts = max(cadence(g.period, 1e9/reportedHz), 1)
		}
		g.into, g.parts, g.period = g, parts, g.period/float64(parts)
		for _, finer := range kept {
			if k := cadence(g.period, finer.period); k > 0 {
				g.into, g.parts = finer, parts*k
				finer.time, finer.from = finer.time+g.time, min(finer.from, g.from)
				break
			}
		}
		if g.into == g {
			kept = append(kept, g)
		}
	}
	for _, g := range groups {
		if g.into.time < min(minShare*total, minTime) || g.into.time == 0 {
			g.parts = 0
		}
	}
	for _, g := range groups {
		if g.parts == 0 {
			g.into = nil
		}
	}
}

// cadence returns how many times period goes into length, or 0 if that is not
// a small whole number.
func cadence(length, period float64) int32 {
	k := math.Round(length / period)
	if k < 1 || k > maxCadence || !near(length, k*period, roundingShare) {
		return 0
	}
	return int32(k)
}

// lineFit is a least-squares fit of time against refreshes, with one slope for
// all runs of frames and an offset for each.
type lineFit struct {
	x, y, n      float64 // the run's latest point, and its count of points
	meanX, meanY float64
	xx, xy       float64 // over all runs
}

func (f *lineFit) add(h held, period float64, newRun bool) {
	// The pacer counts a miss a frame or two late. A wider gap is time that
	// it was told to skip, after which the frames are on a new line.
	const maxGap = 2.5
	gap := float64(h.length)/period - float64(h.refreshes)
	if newRun || math.Abs(gap) > maxGap || h.refreshes == 0 && gap > 1 {
		*f = lineFit{n: 1, xx: f.xx, xy: f.xy}
		return
	}
	f.x, f.y, f.n = f.x+float64(h.refreshes), f.y+float64(h.length), f.n+1
	dx := f.x - f.meanX
	f.meanX += dx / f.n
	f.meanY += (f.y - f.meanY) / f.n
	f.xx += dx * (f.x - f.meanX)
	f.xy += dx * (f.y - f.meanY)
}

// slope returns the fitted period, or the guess if the points give no likely one.
func (f *lineFit) slope(guess float64) float64 {
	if slope := f.xy / f.xx; near(slope, guess, sameShare) {
		return slope
	}
	return guess
}
