package analysis

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/isotick/isotick/timing"
	"github.com/isotick/isotick/timing/trace"
)

// findMisses lists the synced frames that lasted more refreshes than the game's
// cadence, or fewer. The engine counts misses in the same way.
func (r *Report) findMisses(frames []frame) {
	var counter timing.MissCounter
	var lower float64
	for i := range len(frames) + timing.MissDelay {
		var refreshes, intended int
		if i < len(frames) && frames[i].synced {
			refreshes, intended = frames[i].refreshes, int(frames[i].interval)
		}
		missed, cadence := counter.Add(refreshes, max(intended, 0))
		judged := i - timing.MissDelay
		if judged < 0 || !frames[judged].synced {
			continue
		}
		f := frames[judged]
		event := Event{f.at, ms(f.even), missed}
		if missed > 0 && followsLongFrame(frames, judged, cadence) {
			r.Missed += missed
			r.Misses = append(r.Misses, event)
		} else if f.refreshes < cadence && r.Displayed && isAlone(frames, judged) {
			r.Early = append(r.Early, event)
		}
		if cadence > 1 {
			lower += float64(f.length)
		}
	}
	r.LowerRateShare = lower / max(playTime(frames, func(*frame) bool { return true }), 1)
}

// followsLongFrame reports whether frame i, or one just before it, truly outlasted
// the cadence. The pacer issues refreshes some frames late, and so makes one long
// frame of its own when it catches up with a lower rate.
func followsLongFrame(frames []frame, i, cadence int) bool {
	const reach = 8
	long := (float64(cadence) + 2*slack) * frames[i].period
	return slices.ContainsFunc(frames[max(i-reach, 0):i+1], func(f frame) bool { return float64(f.length) > long })
}

// isAlone reports whether there are longer frames close to frame i on both
// sides, so that it is not the first or last of a faster stretch.
func isAlone(frames []frame, i int) bool {
	const reach = 4
	longer := func(f frame) bool { return f.refreshes > frames[i].refreshes }
	return slices.ContainsFunc(frames[max(i-reach, 0):i], longer) && slices.ContainsFunc(frames[i:min(i+reach+1, len(frames))], longer)
}

// findSpikes lists the frames that waited for no refresh, and that stand out
// from those around them in either of two ways. A frame may last far longer than
// the usual one. Or it may be replaced late, which among even frames shows much sooner.
func (r *Report) findSpikes(frames []frame) {
	const (
		unseen = float64(4*time.Millisecond) + rounding // nobody sees an excess below this
		// Among uneven frames a spike lasts clearly more than twice the usual
		// time. Among synced ones, much less shows.
		unevenFactor, syncedFactor = 2 + slack, 1 + slack
	)
	for _, block := range blocks(frames, blockSize) {
		if !slices.ContainsFunc(block, func(f frame) bool { return !f.synced }) {
			continue
		}
		lengths := sortedValues(block, func(f *frame) time.Duration { return f.length })
		short, usual, factor := quantile(lengths, 0.25), quantile(lengths, 0.5), unevenFactor
		if !r.Displayed && r.RefreshHz > 0 {
			usual = max(usual, 1e9/r.RefreshHz) // a queue makes short frames that the screen never shows
			short = usual
		}
		if r.Displayed && share(block, func(f *frame) bool { return f.synced }) > heldShare {
			factor = syncedFactor
		}
		// A late frame lies well beyond the tail of the others, by that tail's own width.
		const tailWidths = 4
		ages := sortedValues(block, (*frame).age)
		high := quantile(ages, 0.9)
		oldest := high + max(unseen, tailWidths*(high-quantile(ages, 0.75)))
		listed := false // of the frame before
		for _, f := range block {
			long := float64(f.length) > max(factor*usual+rounding, usual+unseen)
			late := float64(f.age()) > oldest && float64(f.length) > short+unseen
			if listed { // This frame is the one that came late, and that has aged it too.
				late = late && float64(f.length) > quantile(lengths, 0.9)+unseen
			}
			if listed = !f.synced && !f.stalled() && (long || late); listed {
				r.Spikes = append(r.Spikes, Event{At: f.at, Ms: ms(f.length)})
			}
		}
	}
}

// A Cause is one reason that an isotick trace gives for late frames.
type Cause struct {
	Name    string  `json:"cause"`
	Frames  int     `json:"frames"`
	FirstAt float64 `json:"first_at_s"`
}

// countCauses lists the reasons for late frames, the commonest first.
func (r *Report) countCauses(rec *trace.Recording) {
	places := map[string]int{}
	eachRow(rec, func(_ int, at float64, row trace.Row) {
		if row.LateCause == "" {
			return
		}
		name := strings.Join(strings.Fields(row.LateCause), " ") // an editor may have changed the spaces
		place, known := places[name]
		if !known {
			place, places[name] = len(r.Causes), len(r.Causes)
			r.Causes = append(r.Causes, Cause{Name: shorten(Plain(name)), FirstAt: at})
		}
		r.Causes[place].Frames++
	})
	slices.SortStableFunc(r.Causes, func(a, b Cause) int { return b.Frames - a.Frames })
}

// findFrozenScreen adds the stalls that only display times show: the game ran
// on, and none of its frames appeared.
func (r *Report) findFrozenScreen(frames []frame) {
	byMoment := func(e Event, at float64) int { return cmp.Compare(e.At, at) }
	known := r.Stalls
	for _, f := range frames {
		if !f.stalled() {
			continue
		}
		next, _ := slices.BinarySearchFunc(known, f.at-StallLimit.Seconds(), byMoment)
		if next == len(known) || known[next].At > f.at+f.length.Seconds() {
			r.Stalls = append(r.Stalls, Event{At: f.at, Ms: ms(f.length)})
		}
	}
	slices.SortFunc(r.Stalls, func(a, b Event) int { return byMoment(a, b.At) })
}
