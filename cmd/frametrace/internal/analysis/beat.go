package analysis

import (
	"time"

	"github.com/isotick/isotick/timing"
	"github.com/isotick/isotick/timing/trace"
)

// A beat is the frames of a recording, each with the number of refreshes that
// it lasted. They are the shown frames if there are display times.
type beat struct {
	frames     []held
	displayed  bool
	neverShown int
	rates      []Rate
}

// held is one frame, from its own time to the next one's.
type held struct {
	at        float64       // its moment in the report, in seconds
	length    time.Duration // on the screen, or else by the CPU's clock
	period    float32       // of the refreshes that it followed, in ns; 0 if it followed none
	refreshes int32         // its length in those
	latency   float32       // from its start to the screen, in ns
	skipped   int32         // the frames after it that were never shown
}

func (h held) stalled() bool { return h.length > StallLimit }

// findBeat takes the refreshes from display times. Failing those it takes the
// pacer's word, because seeing through the noise of CPU times is its job.
func findBeat(rec *trace.Recording, reported timing.Rate) (*beat, error) {
	b := &beat{frames: make([]held, 0, rec.Len())}
	if b.displayed = b.takeDisplayTimes(rec); b.displayed {
		findGrid(b.frames, reported.Float())
	} else if err := b.takeDecisions(rec, reported); err != nil {
		return nil, err
	}
	b.rates = identifyRates(b.frames, reported.Float())
	return b, nil
}

func (b *beat) takeDisplayTimes(rec *trace.Recording) bool {
	var (
		last     trace.Row
		lastAt   float64
		skipped  int32
		advances bool
	)
	frames(rec, func(_ int, at float64, row trace.Row) {
		if !row.Shown {
			skipped++
			return
		}
		if last.Shown {
			length := max(row.Display-last.Display, 0)
			b.frames = append(b.frames, held{at: lastAt, length: length, latency: float32(last.Display - last.CPU), skipped: skipped})
			b.neverShown += int(skipped)
			advances = advances || length > 0
		}
		last, lastAt, skipped = row, at, 0
	})
	if !advances {
		b.frames, b.neverShown = b.frames[:0], 0
	}
	return advances
}

// takeDecisions uses those in the trace if it has them all, or else a replay's.
func (b *beat) takeDecisions(rec *trace.Recording, reported timing.Rate) error {
	recorded := false
	for i := 0; rec.Paced && !recorded && i < rec.Len(); i++ {
		frame := rec.Row(i).Frame
		recorded = frame.Delta > 0 && frame.Mode != timing.Raw
	}
	pacer, err := timing.NewPacer(timing.Config{Refresh: reported})
	if err != nil {
		return err
	}
	var before float64
	var period float32
	frames(rec, func(i int, at float64, row trace.Row) {
		frame := row.Frame
		if !recorded {
			frame = pacer.Frame(timing.Reading(row.CPU))
		}
		if frame.Mode != timing.Locked {
			period = 0
		} else if frame.Refreshes > 0 {
			period = float32(frame.Delta) / float32(frame.Refreshes)
		}
		if h := (held{at: before, length: row.Frame.Raw}); i > 0 {
			if plausible(float64(period)) && !h.stalled() {
				h.period, h.refreshes = period, int32(min(frame.Refreshes, maxRefreshes))
			}
			b.frames = append(b.frames, h)
		}
		before = at
	})
	return nil
}

// The refresh rates that a display may have, as for the pacer.
const (
	MinRefreshHz = 10
	MaxRefreshHz = 2000

	maxRefreshes = int(StallLimit * MaxRefreshHz / time.Second)
)

func plausible(period float64) bool {
	return 1e9/MaxRefreshHz <= period && period <= 1e9/MinRefreshHz
}

func (r *Report) describeBeat(b *beat) {
	r.Displayed, r.NeverShown, r.Rates = b.displayed, b.neverShown, b.rates
	if len(b.rates) > 0 {
		r.RefreshHz = b.rates[0].Hz
	}
	if b.displayed {
		r.ScreenPlot = newSeries(r.Seconds)
		for _, h := range b.frames {
			r.ScreenPlot.add(h.at, ms(h.length))
		}
	}
	r.findMisses(b.frames)
	r.findSpikes(b.frames)
	r.judgeVsync(b)
}

// playTime returns the nanoseconds that frames lasted, outside stalls, and
// those of them that followed refreshes.
func playTime(frames []held) (all, onBeat float64) {
	for _, h := range frames {
		if !h.stalled() {
			all += float64(h.length)
		}
		if h.period > 0 {
			onBeat += float64(h.length)
		}
	}
	return all, onBeat
}

// findMisses counts the refreshes that frames lasted beyond their cadence. A
// game that holds half rate misses nothing; one that takes 1, 2, 1, 2 does.
func (r *Report) findMisses(frames []held) {
	// A cadence is the most refreshes that this many frames in a row all reach.
	// Fewer are felt as a stumble, not as a lower frame rate.
	const run = 16
	cadences := make([]int16, len(frames))
	streak := 0
	for i, h := range frames {
		if streak++; h.refreshes < 2 {
			streak = 0
		}
		if streak < run {
			continue
		}
		least := h.refreshes
		for _, other := range frames[i+1-run : i] {
			least = min(least, other.refreshes)
		}
		for j := i + 1 - run; j <= i; j++ {
			cadences[j] = max(cadences[j], int16(least))
		}
	}
	var lower float64
	for i, h := range frames {
		if cadences[i] > 1 {
			lower += float64(h.length)
		}
		if missed := int(h.refreshes) - max(int(cadences[i]), 1); missed > 0 {
			r.Missed += missed
			r.Misses = append(r.Misses, Event{h.at, float64(h.refreshes) * float64(h.period) / 1e6, missed})
		}
	}
	if all, _ := playTime(frames); all > 0 {
		r.LowerRateShare = lower / all
	}
}

// findSpikes lists the frames that follow no refreshes and stand out from
// those around them.
func (r *Report) findSpikes(frames []held) {
	const (
		factor = 2                    // as long as a missed refresh would make it
		excess = 4 * time.Millisecond // below this, nobody sees it
	)
	var lengths []float64
	for _, block := range blocks(frames, blockSize) {
		if all, onBeat := playTime(block); all == onBeat {
			continue
		}
		lengths = lengths[:0]
		for _, h := range block {
			lengths = append(lengths, float64(h.length))
		}
		usual := median(lengths)
		for _, h := range block {
			if h.period == 0 && !h.stalled() && float64(h.length) > max(factor*usual, usual+float64(excess)) {
				r.Spikes = append(r.Spikes, Event{At: h.at, Ms: ms(h.length)})
			}
		}
	}
}

// blocks divides frames into runs of size, the last taking the remainder too.
func blocks(frames []held, size int) [][]held {
	var all [][]held
	for ; len(frames) >= 2*size; frames = frames[size:] {
		all = append(all, frames[:size])
	}
	if len(frames) > 0 {
		all = append(all, frames)
	}
	return all
}
