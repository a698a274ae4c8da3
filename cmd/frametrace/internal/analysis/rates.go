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
	// chanceShare is the share of the time for which frames that wait for
	// nothing may still seem to follow a beat.
	chanceShare = 0.25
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
// as that one at a lower cadence. It ignores any other that hardly occurs.
func merge(groups []*group, total, reportedHz float64) {
	const minShare, minTime = 0.05, 5e9 // either is enough
	rare := func(g *group) bool { return g.time <= min(minShare*total, minTime) }
	var common, seldom, kept []*group
	for _, g := range slices.SortedFunc(slices.Values(groups), func(a, b *group) int { return cmp.Compare(a.period, b.period) }) {
		if rare(g) {
			seldom = append(seldom, g)
		} else {
			common = append(common, g)
		}
	}
	var onBeat float64
	for _, g := range slices.Concat(common, seldom) {
		parts := int32(1)
		if reportedHz > 0 {
			parts = max(cadence(g.period, 1e9/reportedHz), 1)
		}
		g.period /= float64(parts)
		if i := slices.IndexFunc(kept, func(finer *group) bool { return cadence(g.period, finer.period) > 0 }); i >= 0 {
			g.into, g.parts = kept[i], parts*cadence(g.period, kept[i].period)
			g.into.time, g.into.from = g.into.time+g.time, min(g.into.from, g.from)
		} else if !rare(g) {
			g.into, g.parts, kept = g, parts, append(kept, g)
		} else {
			continue
		}
		onBeat += g.time
	}
	if onBeat < chanceShare*total {
		for _, g := range groups {
			g.into, g.parts = nil, 0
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
