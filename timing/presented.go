package timing

import (
	"math"
	"time"
)

const (
	// goodReports in a row are needed before the pacer believes them.
	goodReports = 8
	// Reports have stopped when the latest is this many frames old.
	maxReportAge = 2 * maxQueue
	// futureSlack is how far in the future a report may lie. A system may give the
	// time at which the picture is due to start.
	futureSlack = 2 * time.Millisecond
)

// A Presentation is the system's report of a frame or a refresh. More fields may
// be added, and their zero values will mean a trustworthy report.
type Presentation struct {
	// Swap says which swap, from 1. It is 0 for a refresh that is tied to no frame.
	Swap uint64
	// At is when it reached the screen, on the clock that times the frames.
	At Reading
	// Period is the refresh period, or 0 if that is unknown or variable.
	Period time.Duration
	// Discarded is whether the frame was never shown.
	Discarded bool
}

// Presented gives the pacer the system's reports, oldest first. Call it before
// [Pacer.Frame]. Swap n is taken to show the frame of the nth call of Frame.
//
// While reports of every few frames fall on the refreshes of the period that they
// state, the pacer is Locked on that period, and gives frames the refreshes that they
// really took, even where the clock shows no grid. It goes by the clock again as
// soon as they stop, discard a frame, or disagree with the clock or with each other.
func (p *Pacer) Presented(reports ...Presentation) {
	if p.config.NoQuantize || !p.clock.started {
		return
	}
	for _, report := range reports {
		if report.Swap != 0 {
			p.reports.add(report, p.books.Elapsed+p.config.Counter.Duration(p.clock.last, report.At))
		}
	}
}

// reports is what a pacer makes of the system's reports. Its instants are the time
// since the first frame.
type reports struct {
	good   int           // in a row
	swap   uint64        // of the latest
	shown  time.Duration // when that was shown
	period float64

	following bool    // the last frame was counted by them
	expected  float64 // when that frame was expected to be shown
	began     time.Duration
	late      float64 // from the last refresh that it was given until it began
}

func (r *reports) add(p Presentation, at time.Duration) {
	period := float64(p.Period)
	refreshes := float64(at-r.shown) / period
	whole := math.Round(refreshes)
	onGrid := isDisplayPeriod(period) && sameRate(period, r.period, 0) && math.Abs(refreshes-whole) < 1.0/8
	r.good++
	if p.Discarded || !onGrid || p.Swap <= r.swap || whole < float64(p.Swap-r.swap) {
		r.good = 0
	}
	r.swap, r.shown, r.period = p.Swap, at, period
}

// frame counts the refreshes for frame number n, which begins now, when due is owed.
// It sets following to whether the reports could be used for that.
func (r *reports) frame(n uint64, now time.Duration, due float64, cadence int) (refreshes int) {
	age := n - r.swap
	recent := r.swap < n && age <= maxReportAge && r.shown <= now+futureSlack &&
		float64(now-r.shown) <= float64(maxReportAge*cadence)*r.period
	if r.good < goodReports || !recent {
		r.following = false
		return 0
	}

	// The frame is expected to follow the latest that was reported with no miss.
	// Any miss since the last frame was counted therefore adds to this one.
	expected := float64(r.shown) + float64(age)*float64(cadence)*r.period
	refreshes = cadence
	late := due - float64(cadence)*r.period
	if r.following {
		refreshes = max(int(math.Round((expected-r.expected)/r.period)), 1)
		expected = r.expected + float64(refreshes)*r.period + math.Remainder(expected-r.expected, r.period)
		late = r.late + float64(now-r.began) - float64(refreshes)*r.period
	}
	r.late = late - math.Remainder(late-float64(now-r.shown), r.period) // This puts the lines on the reported refreshes.
	r.expected, r.began = expected, now
	r.following = math.Abs(r.late) < float64(maxReportAge*cadence)*r.period
	if !r.following {
		r.good = 0
	}
	return refreshes
}
