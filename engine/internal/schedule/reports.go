package schedule

import (
	"math"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/timing"
)

// passOnReports gives the system's reports to the pacer, which judges them.
func (s *Schedule) passOnReports() {
	if s.presenter == nil || s.options.NoReports {
		return
	}
	d, c := &s.display, &s.clock
	for _, p := range s.presenter.Presented() {
		if d.report = p; p.Swap == 0 {
			continue
		}
		number := p.Swap - d.swapsBefore
		p.Swap = math.MaxUint64 // The pacer has its own numbers, and distrusts those that it does not know.
		if f := &d.swaps[number%swapHistory]; number > 0 && f.number == number {
			p.Swap = f.paced
			if at := s.InstantOf(p.At); !p.Discarded && at > f.polled && at < c.now()+d.period {
				f.reported, d.news = at, append(d.news, listen.Report{Frame: f.frame, At: at})
			}
		}
		s.pacer.Presented(p)
	}
}

// lookAtDisplay takes in what the pacer has made of the last frame, which it gave the mode, and of the reports.
func (s *Schedule) lookAtDisplay(mode timing.Mode) {
	d := &s.display
	onGrid, believed, counted := s.pacer.Evidence()
	d.believed, d.told = believed && !s.options.NoReports, counted && !s.options.NoReports
	if d.told || !s.options.Vsync || mode != timing.Locked || s.vsync.inDoubt() {
		s.sight = sight{}
	} else {
		s.sight.observe(onGrid, s.clock.began)
	}
	if d.onGrid = d.told || s.sight.found; d.onGrid {
		wait, period, _ := s.pacer.NextRefresh(s.clock.reading)
		d.period, d.refresh, s.searchEnd = period, s.clock.began+wait, s.clock.began+2*searchTime // A grid that is lost must first be given up.
	} else {
		d.period, d.deadline = d.nominal.Period(), deadline{}
	}
	if d.believed {
		s.settleReported()
	} else if s.options.Cadence > 1 {
		s.followCompositor()
	}
}

// settleReported takes in when the frames in flight were shown.
func (s *Schedule) settleReported() {
	d := &s.display
	for age := d.unsettled() - 1; age >= 0; age-- {
		f := d.back(age)
		if f.reported == 0 {
			continue
		}
		s.vsync.observeShown(f.reported-d.latest.At > max(s.frameLength(), d.period)*3/2)
		d.latest = listen.Report{Frame: f.frame, At: f.reported, Latency: f.reported - f.polled}
		s.checkTimer(d.latest.Latency)
		// Some systems tell only of their latest frame. One that it passed over had the only refresh that was free.
		if skipped := d.back(age + 1); skipped.reported == 0 && d.told && refreshesIn(f.reported-d.back(age+2).reported, d.period) == 2 {
			skipped.reported = f.reported - d.period
			d.news = append(d.news, listen.Report{Frame: skipped.frame, At: skipped.reported})
		}
		if d.told == d.onGrid {
			d.queues = f.returned < d.nearest(f.reported)-shortestWait
			d.settle(f, d.nearest(f.reported), 2*d.period)
		}
	}
}

// followCompositor lets a cadence keep to the compositor's refreshes where swaps do not show their own.
// They may be another monitor's, so nothing else relies on them, and only if their period agrees.
func (s *Schedule) followCompositor() {
	d, c := &s.display, &s.clock
	hidden := d.onGrid && d.queues || !d.onGrid && c.began >= s.searchEnd
	age, agrees := c.counter.Duration(d.report.At, c.reading), (d.report.Period-d.period).Abs() < d.period/50
	if hidden && agrees && d.report.Swap == 0 && age.Abs() < inFlight*d.period && s.mayAim() && !s.options.LowLatency {
		d.onGrid, d.period, d.refresh = true, d.report.Period, c.began-age
	}
}
