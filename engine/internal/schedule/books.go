package schedule

import (
	"time"

	"github.com/isotick/isotick/timing"
)

// played returns all the time that frames have been given or denied.
func (s *Schedule) played() time.Duration { return s.books.Issued + s.books.Dropped }

// drawn returns the instant that the latest frame shows.
func (s *Schedule) drawn() time.Duration { return s.played() + s.offset }

// timeFrame reads the clock, gives the new frame its time, and keeps the books.
func (s *Schedule) timeFrame(wasHidden bool) timing.Frame {
	b, length := &s.books, s.frame.Delta
	if s.loaded {
		length = max(length, s.frameLength())
	}
	raw, forward := s.clock.lap()
	b.Elapsed = s.clock.began
	if !s.plan.Hidden {
		s.gpu.update(&s.display, s.clock.began)
		s.readReports()
	}

	// A load that fitted in its frame has cost nothing, and to drop that frame's
	// time would be a hitch.
	loading := s.loaded && (!s.options.KeepLoadTime || s.frames == 1) && raw > length+s.display.period()/2
	var f timing.Frame
	switch limit := s.longestFrame(); {
	case !forward:
		b.BackJumps++
		f = s.unpacedFrame(0, 0)
	case s.untimed:
		f = s.unpacedFrame(raw, s.frameLength())
	case loading || s.plan.Hidden && s.paused:
		f = s.unpacedFrame(raw, 0)
	case raw-s.last.wait > limit:
		b.Stalls++
		f = s.unpacedFrame(raw, limit)
	case s.plan.Hidden || wasHidden:
		f = s.unpacedFrame(raw, raw)
	default:
		f = s.pacedFrame(raw)
		b.Dropped += max(f.Delta-limit, 0)
		f.Delta = min(max(f.Delta, 0), limit)
	}
	f.Raw = raw
	b.Issued += f.Delta
	return f
}

// unpacedFrame plays part of a frame whose length says nothing of the display, and
// drops the rest.
func (s *Schedule) unpacedFrame(raw, played time.Duration) timing.Frame {
	played = min(played, raw)
	dropped, mode := raw-played, s.follower.skip(&s.clock)
	if s.wasAimed {
		// The part of that frame which was given in advance is not lost.
		ahead := max(s.played()-(s.clock.began-raw), 0)
		dropped, mode = max(dropped-ahead, 0), s.frame.Mode
	}
	s.books.Dropped += dropped
	return timing.Frame{Mode: mode, Delta: played}
}

// pacedFrame aims a frame if it can, and otherwise lets it follow the last.
func (s *Schedule) pacedFrame(raw time.Duration) (f timing.Frame) {
	d, now := &s.display, s.clock.began
	period := d.period()
	s.load += (min(float64(raw)/float64(period), maxQueue) - 1 - s.load) / 32
	s.strained = d.source() == FromSwaps && s.underStrain()

	testing := s.testsGrid(now)
	if testing && d.source() == FromSwaps {
		d.blind.countTestFrame()
	} else if testing {
		d.reports.topTestedAt = now
	}
	switch {
	case s.aims():
		s.follower.skip(&s.clock)
		s.aim = s.takeAim(now, testing)
		f = s.aimedFrame(s.aim.target)
		s.searchEnd = now + searchTime
	case s.wasAimed:
		// The last frame's time has been given already, so there is none to follow.
		f = timing.Frame{Mode: s.follower.skip(&s.clock), Delta: period}
	default:
		f = s.follower.frame(&s.clock, now-s.played(), s.last.capped)
	}
	asked := max(s.options.Cadence, int((s.cap().Period()+period*9/10)/period))
	missed, _ := s.misses.Add(f.Refreshes, asked)
	s.books.Missed += missed
	return f
}

func (s *Schedule) readReports() {
	d := &s.display
	if s.presenter == nil || s.options.NoReports {
		d.reports.sane = credit{}
		return
	}
	if news := s.presenter.Presented(); len(news) > 0 {
		d.read(news, &s.clock, s.gpu.worst())
	}
	d.checkSilence(&s.clock)
}
