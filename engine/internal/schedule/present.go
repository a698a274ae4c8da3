package schedule

import "time"

// Present ends the frame. If a picture was drawn it swaps at the right time,
// and returns when the next frame may start.
func (s *Schedule) Present(drawn bool) {
	if !s.started {
		s.startClock()
	}
	s.swap = 0
	s.wait += s.plan.Wait
	if drawn {
		s.present()
	}
	s.endFrame()
}

// SwapAgain presents a picture that was drawn between frames.
func (s *Schedule) SwapAgain() {
	now := s.clock.now()
	s.display.add(s.frames, now, now)
	s.config.Window.Swap()
}

// startClock is called when the first picture has been drawn. That compiles shaders
// and uploads textures, which is not the game's time.
func (s *Schedule) startClock() {
	if s.gpu.Finish != nil {
		s.gpu.Finish()
	}
	if s.presenter != nil && !s.options.NoReports {
		for _, p := range s.presenter.Presented() {
			s.display.reports.before = max(s.display.reports.before, p.Swap)
		}
	}
	s.clock.lap()
	s.frame.Mode = s.follower.skip(&s.clock)
	s.started, s.loaded, s.polled, s.offset = true, true, 0, s.display.period()
}

func (s *Schedule) present() {
	d, c := &s.display, &s.clock
	f := d.add(s.frames, s.polled, c.now())
	if s.aim.careful {
		f.target = s.aim.target
	}
	s.measure(f)

	// A cap that stands in for vsync holds the swap, as vsync would, which spaces
	// the pictures evenly. Any other waits before the next poll, which adds no latency.
	standsIn := s.cap() != s.options.Cap && !s.options.LowLatency
	if standsIn {
		s.limit()
	}
	swapAt := s.aim.swap
	if pause := d.vsync.pause(); pause > 0 {
		swapAt = max(swapAt, c.now()+pause)
	}
	s.wait += c.sleepUntil(swapAt)
	f.submitted = c.now()
	f.ready = max(f.ready, f.submitted)
	s.config.Window.Swap()
	if s.options.LowLatency && d.source() != FromReports && s.gpu.Finish != nil {
		s.gpu.Finish() // With many drivers this also waits for the frames in the queue.
	}
	f.returned = c.now()
	s.swap += f.returned - f.submitted
	if !standsIn {
		s.limit()
	}
	s.observeSwap(f)

	// The further the CPU runs ahead of the GPU, the less sure the next aim is, and
	// one frame is enough to keep the GPU busy. A mailbox sees to that by itself.
	if s.aim.careful && d.source() == FromReports && !d.replaces {
		each := s.gpu.cost.high()
		s.wait += c.sleepUntil(s.gpu.free(d, each) - each)
	}
}

// limit sleeps for as long as the frame cap requires.
func (s *Schedule) limit() {
	interval, now := s.cap().Period(), s.clock.now()
	switch {
	case s.aim.target != 0 && interval > s.display.period(): // The aim has allowed for it.
	case interval == 0:
		s.limiter = limiter{next: now}
	case s.display.vsync.experimenting && s.options.Cap.IsZero():
		s.limiter.waive(now, interval)
	default:
		s.wait += s.clock.sleepUntil(s.limiter.take(now, interval))
	}
}

// measure takes the costs of the frame that has just been rendered.
func (s *Schedule) measure(f *swap) {
	if !s.loaded {
		s.cpu.add(f.rendered, max(f.rendered-s.woke-s.steps.took, 0))
		if s.steps.done > 0 {
			s.step.add(f.rendered, s.steps.took/time.Duration(s.steps.done))
		}
	}
	// Waiting for the GPU keeps the driver's queue empty, and shows what the GPU
	// costs. But the CPU then cannot overlap it, so it is done only where needed.
	drains := s.options.LowLatency && (!s.gpu.timed || s.aim.target == 0 || s.display.source() != FromReports)
	if drains || s.display.unexplained || s.aim.skips && s.gpu.due(f.rendered) {
		s.gpu.wait(f, &s.clock)
		s.swap, s.display.unexplained = f.ready-f.rendered, false
	}
}

// observeSwap learns what it can from how long a swap took.
func (s *Schedule) observeSwap(f *swap) {
	d, o := &s.display, &s.options
	switch {
	case !o.Vsync:
		return
	case d.source() == FromReports && d.grid() != nil:
		d.vsync, d.blind = vsync{}, blind{}
		return
	case o.Cadence > 1 && d.vsync.capped():
		return // The cap gives the rate that was asked for, so there is nothing to gain.
	}

	slept := s.wait > 0 || s.last.capped
	if s.aim.target != 0 || !o.Cap.IsZero() {
		d.vsync.experimenting = false // An experiment needs frames that run free.
	} else {
		d.vsync.observe(f.submitted, f.returned, d.nominal.Period())
		_, period, locked := s.follower.pacer.NextRefresh(s.clock.reading)
		switch credible := locked && d.vsync.allows(period, d.nominal.Period()); {
		case credible && !slept:
			d.blind.propose(f.returned, period)
		case !credible && (!d.blind.known || d.blind.contradicted() || d.vsync.verdict == doesNotWait):
			d.blind = blind{}
		}
	}
	// A frame that was held back has no other to wait for. If its swap lasts until
	// its own refresh all the same, there is no queue.
	if slack := d.period() / 8; s.aim.swap != 0 && f.submitted < s.aim.target-slack && f.returned > s.aim.target-slack {
		d.blind.queue, d.blind.soonestShown = 0, 0
	}
	atRefresh := d.blind.observe(f.submitted, f.returned, slept)
	// That refresh showed the frame which made room for this one.
	if shown := d.back(d.blind.queue); atRefresh && d.source() == FromSwaps && !shown.known {
		if d.blind.queue > 0 {
			shown.target = 0 // Which frame it was is too unsure to learn a deadline from.
		}
		d.settle(shown, d.blind.grid.refresh, false, s.gpu.worst())
		shown.inferred = true
	}
}
