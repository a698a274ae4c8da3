package schedule

import (
	"math/bits"
	"time"
)

const (
	// finishEvery spaces the waits for the GPU that are only made to measure it.
	finishEvery = 250 * time.Millisecond
	// A game is falling behind once this many of the last 64 frames were slow, and for calmFrames after that.
	behindFrames, calmFrames = 4, 200
)

// Drawn says that the frame's Draw hooks have run, and that rendering comes next.
func (s *Schedule) Drawn() { s.drawnAt = s.clock.now() }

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
	s.addSwap()
	s.config.Window.Swap()
}

// startClock is called when the first picture has been drawn. That compiles shaders
// and uploads textures, which is not the game's time.
func (s *Schedule) startClock() {
	if s.config.GPU.Finish != nil {
		s.config.GPU.Finish()
	}
	if s.presenter != nil && !s.options.NoReports {
		for _, p := range s.presenter.Presented() {
			s.display.swapsBefore = max(s.display.swapsBefore, p.Swap)
		}
	}
	s.frame, _ = s.measure(s.clock.window.Now())
	s.pacer.Issue(&s.frame, 0)
	s.started, s.loaded, s.polled, s.drawnAt, s.offset = true, true, 0, 0, s.display.period
}

// addSwap starts the record of a picture that has just been rendered.
func (s *Schedule) addSwap() *swap {
	d, now := &s.display, s.clock.now()
	d.count++
	f := d.back(0)
	*f = swap{number: d.count, frame: s.last.Frames, paced: s.paced, polled: s.polled, rendered: now, gpuEnd: now, submitted: now, returned: now}
	return f
}

func (s *Schedule) present() {
	o, c, gpu := &s.options, &s.clock, &s.config.GPU
	f := s.addSwap()
	if s.display.onGrid {
		f.target = s.aim.target
	}
	s.measureCosts(f)

	// Waiting for the GPU shows what it costs, and with many drivers empties their queue. But the
	// CPU cannot work meanwhile, so only a game that has asked for it waits.
	emptiesQueue := o.LowLatency && !s.display.told
	asked, untimed := o.LowLatency || o.Cadence > 1 && s.aim.held, s.timer.latest == 0
	due := f.rendered-s.timer.lastFinish > finishEvery
	if gpu.Finish != nil && (emptiesQueue || asked && (untimed && (o.LowLatency || due) || s.aim.skips && due)) {
		s.finish(f)
	}
	finished := f.gpuEnd
	if s.wait += c.sleepUntil(s.aim.swap); f.measured || s.aim.swap != 0 {
		f.submitted = c.now()
	}
	s.config.Window.Swap()
	if gpu.Finish != nil && emptiesQueue {
		gpu.Finish()
	}
	// Many drivers return from a swap at once, and wait when the next frame is rendered. That adds a refresh
	// of latency, so the loop takes the wait before the poll. But a game that is falling behind needs that time to work in.
	if s.judgePace(); gpu.AwaitBackBuffer != nil && (asked || !s.behind()) {
		gpu.AwaitBackBuffer()
	}
	if s.aim.held || s.display.told {
		s.readTimer()
	}
	f.returned = c.now()
	if s.display.told || s.aim.instant != 0 {
		s.display.predict(s.costs.gpu.typical)
	}
	s.swap = finished - f.rendered + f.returned - f.submitted
	s.observeSwap(f, f.rendered-s.drawnAt+s.swap)
}

// judgePace decides whether the game is falling behind.
func (s *Schedule) judgePace() {
	s.slowFrames, s.behindFor = s.slowFrames<<1, max(s.behindFor-1, 0)
	if s.frame.Refreshes != 1 || s.steps.took > s.frame.Raw {
		s.slowFrames |= 1
		if bits.OnesCount64(s.slowFrames) >= behindFrames {
			s.behindFor = calmFrames
		}
	}
}

func (s *Schedule) behind() bool { return s.behindFor > 0 }

// measureCosts takes the CPU's costs of the frame that has just been rendered.
func (s *Schedule) measureCosts(f *swap) {
	if s.loaded {
		return
	}
	c := &s.costs
	c.draw.add(max(s.drawnAt-s.woke-s.steps.took, 0))
	if s.steps.done > 0 {
		c.step.add(s.steps.took / time.Duration(s.steps.done))
	}
	// The driver may have made rendering wait for a refresh, unless the queue is known to have had room.
	if s.aim.instant != 0 && s.display.back(2).shown < s.drawnAt {
		c.render.add(f.rendered - s.drawnAt)
	} else {
		c.render.add(min(f.rendered-s.drawnAt, c.render.typical))
	}
}

// observeSwap learns what it can from a frame that spent inDriver in rendering and swapping,
// and then sleeps for a cap, which adds no latency there.
func (s *Schedule) observeSwap(f *swap, inDriver time.Duration) {
	o, v, period := &s.options, &s.vsync, s.display.period
	switch runsFree := o.Vsync && !s.aim.held && o.Cap.IsZero() && s.sight.testFrames == 0; {
	case v.ignored:
		v.observeCapped(f.returned, inDriver, period*3/4-s.costs.dearest(), !s.display.told && o.Cadence <= 1)
	case runsFree && (v.trials > 0 || s.frame.Raw < period*15/16) && s.costs.dearest() < period*6/10:
		v.observe(f.returned, inDriver, s.fastestPeriod())
	default:
		v.trials, v.gained = 0, 0 // An experiment needs light, fast frames that run free.
	}
	if !s.display.told {
		s.learnFromSwap(f, inDriver)
	}
	if v.trials%2 == 1 {
		s.wait += s.clock.sleepUntil(f.returned + v.delay)
	}
	if interval := o.Cap.Period(); interval > 0 && !s.aim.held {
		s.pacer.SetCadence(s.cappedRefreshes())
		s.wait += s.clock.sleepUntil(s.limiter.take(f.returned, interval))
	}
}
