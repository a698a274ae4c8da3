package analysis

import (
	"slices"
	"time"

	"github.com/isotick/isotick/timing"
	"github.com/isotick/isotick/timing/trace"
)

// A frame is one picture's stay on the screen. Without display times it is the
// time from one frame's start to the next, which is the best guess at that.
type frame struct {
	at     float64       // its moment in the report, in seconds
	length time.Duration // until the next frame
	// even is the length without its jitter: the pacer's delta where there are
	// no display times, and then 0 unless the pacer was locked.
	even time.Duration

	period    float64 // of the refreshes that it followed, in ns; 0 if it followed none
	refreshes int     // its length in those
	synced    bool    // whether the game waited for them

	latency  time.Duration // from its start to the screen
	skipped  int32         // the frames after it that were never shown
	interval int8          // the sync interval that the file states, or -1
	tearing  bool          // whether the file says that it could tear
}

func (f *frame) stalled() bool { return f.length > StallLimit }

// age is the time from the frame's start until the next one replaced it. That is
// longer than usual if the next one started late, or was slow to reach the screen.
// A length alone cannot tell that from a repeat, where an even 40 fps meet 60 Hz.
func (f *frame) age() time.Duration { return f.latency + f.length }

// shownFrames returns the frames that reached the screen, or none if the
// recording has no display times.
func shownFrames(rec *trace.Recording) []frame {
	var all []frame
	var latest frame
	var since trace.Row
	eachRow(rec, func(i int, at float64, row trace.Row) {
		if !row.Shown {
			latest.skipped++
			return
		}
		if since.Shown {
			latest.length = max(row.Display-since.Display, 0)
			latest.even = latest.length
			all = append(all, latest.presentedAs(rec, i))
		} else {
			all = make([]frame, 0, rec.Len()-i)
		}
		latest, since = frame{at: at, latency: row.Display - row.CPU}, row
	})
	if !slices.ContainsFunc(all, func(f frame) bool { return f.length > 0 }) {
		return nil
	}
	return all
}

// presentedAs adds what the file states of row i, the present that ends the frame.
func (f frame) presentedAs(rec *trace.Recording, i int) frame {
	interval, tearing := rec.Sync(i)
	f.interval, f.tearing = int8(interval), tearing
	return f
}

// pacedFrames takes the pacer's word for the refreshes, because seeing through
// the noise of frame starts is its job. It uses the decisions in the trace if
// there are any, and otherwise runs a pacer.
func pacedFrames(rec *trace.Recording, reported timing.Rate) ([]frame, error) {
	pacer, err := timing.NewPacer(timing.Config{Refresh: reported})
	if err != nil {
		return nil, err
	}
	all, recorded := make([]frame, 0, rec.Len()), hasDecisions(rec)
	var before float64
	eachRow(rec, func(i int, at float64, row trace.Row) {
		decided := row.Frame
		if !recorded {
			decided = pacer.Frame(timing.Reading(row.CPU))
		}
		f := frame{at: before, length: row.Frame.Raw}
		if decided.Mode == timing.Locked && decided.Refreshes > 0 {
			f.even, f.period = decided.Delta, float64(decided.Delta)/float64(decided.Refreshes)
		}
		if i > 0 {
			all = append(all, f.presentedAs(rec, i))
		}
		before = at
	})
	return all, nil
}

func hasDecisions(rec *trace.Recording) bool {
	for i := 0; rec.Paced && i < rec.Len(); i++ {
		if decided := rec.Row(i).Frame; decided.Delta > 0 && decided.Mode != timing.Raw {
			return true
		}
	}
	return false
}

// playTime returns the nanoseconds for which the chosen frames lasted, outside stalls.
func playTime(frames []frame, chosen func(*frame) bool) (ns float64) {
	for i := range frames {
		if f := &frames[i]; !f.stalled() && chosen(f) {
			ns += float64(f.length)
		}
	}
	return ns
}

// share returns the part of the time, outside stalls, for which the chosen frames lasted.
func share(frames []frame, chosen func(*frame) bool) float64 {
	return playTime(frames, chosen) / max(playTime(frames, func(*frame) bool { return true }), 1)
}

// blocks divides frames into runs of size, the last taking the remainder too.
func blocks(frames []frame, size int) [][]frame {
	var all [][]frame
	for ; len(frames) >= 2*size; frames = frames[size:] {
		all = append(all, frames[:size])
	}
	return append(all, frames)
}

// usualLength returns the length in ns of the middle frame, in order of length.
func usualLength(frames []frame) float64 {
	return quantile(sortedValues(frames, func(f *frame) time.Duration { return f.length }), 0.5)
}

// sortedValues returns one duration of each frame, in ns and in rising order.
func sortedValues(frames []frame, of func(*frame) time.Duration) []float64 {
	values := make([]float64, len(frames))
	for i := range frames {
		values[i] = float64(of(&frames[i]))
	}
	slices.Sort(values)
	return values
}
