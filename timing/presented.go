package timing

import (
	"math"
	"time"
)

const (
	// goodReports in a row are needed before the pacer believes them. Each time that
	// they leave their grid it asks for twice as many, up to mostGoodReports, so that
	// reports which only just fit do not switch it to and fro.
	goodReports, mostGoodReports = 8, 256
	// Reports have stopped when a frame has had none for this many frames and this long.
	silentFrames, silentTime = 2 * maxQueue, 100 * time.Millisecond
	// clockSlack is how far a report may lie in the future, or before its frame began.
	// A system may give the time at which the picture is due to start.
	clockSlack = 2 * time.Millisecond
	// A report is on the grid if it is within these shares of a period of a line. Some
	// systems give the time at which a message arrived, which is late and never early.
	reportBefore, reportAfter = 1.0 / 6, 1.0 / 3
	// statedError is the share by which the period that a report states may be wrong.
	statedError = 0.005
	// frameHistory is how many frames are remembered, for reports that come late.
	frameHistory = 64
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
// soon as they stop, discard frames, or disagree with the clock or with each other.
func (p *Pacer) Presented(reports ...Presentation) {
	for _, report := range reports {
		if report.Swap != 0 && p.clock.started {
			p.reports.check(report, p.books.Elapsed+p.config.Counter.Duration(p.clock.last, report.At), p.frames)
		}
	}
}

// A belief is held once enough good observations have come in a row, and until two
// bad ones come close together.
type belief struct {
	held    bool
	streak  int // good observations since the last bad one
	backoff int // how many more than goodReports it takes
}

func (b *belief) note(good bool) {
	switch {
	case good:
		b.streak++
		b.held = b.held || b.streak >= goodReports+b.backoff
		if b.streak > mostGoodReports {
			b.backoff = 0
		}
	case b.held && b.streak < goodReports:
		*b = belief{backoff: min(2*b.backoff+goodReports, mostGoodReports-goodReports)}
	default:
		b.streak = 0
	}
}

// reports is what a pacer makes of the system's reports. Its instants are the time
// since the first frame.
type reports struct {
	began [frameHistory]time.Duration // when the latest frames did, as a ring

	plausible belief        // they agree with the clock and with each other
	onGrid    belief        // they fall on the refreshes of the period that they state
	grid      grid          // its latest frame is the one at shown
	answered  uint64        // the last frame with a plausible report, even that it was discarded
	latest    uint64        // the last of those that was shown
	shown     time.Duration // and when

	following bool    // the last frame was counted by them
	expected  float64 // when that frame was expected to be shown
}

// begin takes in that frame number n begins now. Reports that lie in the future, or have stopped, are believed no more.
func (r *reports) begin(n uint64, now time.Duration) {
	r.began[n%frameHistory] = now
	silent := n-r.answered > silentFrames && (n-r.answered > frameHistory/2 || now-r.began[(r.answered+1)%frameHistory] > silentTime)
	if r.shown > now+clockSlack || silent && r.plausible.held {
		r.plausible, r.onGrid, r.shown = belief{}, belief{}, 0
	}
}

// check takes in a report of a frame that was shown at the given instant, when so many frames have begun.
func (r *reports) check(p Presentation, at time.Duration, frames uint64) {
	switch known := p.Swap <= frames && frames-p.Swap < frameHistory; {
	case known && p.Swap <= r.answered: // This is a repeat.
	case !known || !p.Discarded && (at < r.began[p.Swap%frameHistory]-clockSlack || at <= r.shown):
		r.plausible.note(false)
	case p.Discarded:
		r.plausible.note(true)
		r.onGrid.note(false)
		r.answered = p.Swap
	default:
		r.plausible.note(true)
		r.fit(p, at)
		r.answered, r.latest, r.shown = p.Swap, p.Swap, at
	}
}

// fit tests a plausible report against the grid, and corrects the grid by it.
func (r *reports) fit(p Presentation, at time.Duration) {
	g, stated, gap := &r.grid, float64(p.Period), float64(at-r.shown)
	refreshes, fits := 0.0, false
	if isDisplayPeriod(stated) && math.Abs(stated-g.period) <= statedError*stated {
		due := (g.late + gap) / g.period
		refreshes = math.Floor(due + reportBefore)
		fits = due-refreshes <= reportAfter && refreshes >= float64(p.Swap-r.latest)
	}
	r.onGrid.note(fits)
	switch {
	case fits:
		g.advance(gap, refreshes, 0)
	case r.onGrid.held:
		g.coast(gap)
	default:
		*g = newGrid(stated, stated*statedError/sigmas, 0, firstLateness*stated)
	}
}

// showGrid reports whether the reports can be used to count refreshes.
func (r *reports) showGrid() bool { return r.plausible.held && r.onGrid.held }

// line returns the refresh at which the latest reported frame was shown, without the report's noise.
func (r *reports) line() float64 { return float64(r.shown) - r.grid.late }

// count returns the refreshes for frame number n, which begins now. It is expected to follow the latest
// frame that was reported with no miss, so any miss since the last frame was counted adds to this one.
func (r *reports) count(n uint64, now time.Duration, cadence int) (refreshes int) {
	period := r.grid.period
	ahead := max(float64(n-r.latest)*float64(cadence), math.Ceil((float64(now)-r.line())/period))
	expected := r.line() + ahead*period
	if refreshes = cadence; r.following {
		refreshes = max(int((expected-r.expected)/period+0.5), 1)
	}
	r.following, r.expected = true, expected
	return refreshes
}
