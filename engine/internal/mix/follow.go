package mix

import "math"

const (
	// window is how many samples make one measurement of the device. A busy
	// machine only ever makes the device's requests late, so the earliest of a
	// window is nearly free of noise.
	window = Rate / 8
	// smoothing is the share of each measurement that is believed.
	smoothing = 0.1
	// response, in radians a second, is how quickly the ratio answers an error.
	// A clock that is 200 ppm off gets 1 ms away before it is caught, and 1 ms of
	// error changes the pitch by a quarter of a cent.
	response = 0.08
	// maxDrift covers a game whose speed is locked to its display, at up to 1%
	// from real time. Devices are within a few hundred ppm.
	maxDrift = 0.012
	// An error beyond lost is no drift: the device ran dry, or the machine slept.
	lost = Rate / 80
	// A device that is suddenly that far behind, and after dryFor has not caught
	// up, has run dry. That is mended without waiting for the window's end.
	dryFor = Rate / 40
	// For the first startingWindows, in which a device fills its buffers, any
	// error beyond startingError is mended at once.
	startingWindows = 6
	startingError   = Rate / 1000
)

// A drift keeps the device's position on the timeline where it should be, by
// choosing how many of the timeline's samples go into one of the device's. It
// is a critically damped proportional-integral controller.
type drift struct {
	ratio float64 // less 1
	rate  float64 // the part of ratio that is the clocks' lasting difference

	samples  int     // in this window so far
	least    float64 // the least lag in it
	last     float64 // the last window's
	smoothed float64
	windows  int
	jumps    int // after the starting windows

	behind struct { // the latest requests, if all were suddenly late
		samples      int
		first, least float64
	}
}

// observe takes the number of samples by which the device seems to lag, as it
// asks for more. It returns how far to jump, which is 0 unless the place is lost.
func (d *drift) observe(lag float64, samples int) (jump float64) {
	if dry := d.ranDry(lag, samples); dry {
		d.samples, d.behind.samples = 0, 0
		d.jumps++
		return d.behind.least - d.last
	}
	if d.samples == 0 || lag < d.least {
		d.least = lag
	}
	d.samples += samples
	if d.samples < window {
		return 0
	}
	lag, length := d.least, float64(d.samples)
	growth := lag - d.last
	d.samples, d.last = 0, lag
	d.windows++

	starting := d.windows <= startingWindows
	if math.Abs(lag) > lost || starting && math.Abs(lag) > startingError {
		if !starting {
			d.jumps++
		}
		if !starting && math.Abs(growth) < maxDrift*length {
			// The error crept up, so the clocks differ by more than had been learnt.
			d.rate = d.ratio + growth/length
		}
		jump, lag, d.last, d.smoothed = lag, 0, 0, 0
	}
	d.smoothed += (lag - d.smoothed) * smoothing
	seconds := d.smoothed / Rate
	d.rate = clampDrift(d.rate + response*response*seconds*length/Rate)
	d.ratio = clampDrift(d.rate + 2*response*seconds)
	return jump
}

// ranDry notes a request, and reports whether the device has lost time for good.
func (d *drift) ranDry(lag float64, samples int) bool {
	b := &d.behind
	if lag-d.last <= lost || d.windows < startingWindows {
		b.samples = 0
		return false
	}
	if b.samples == 0 {
		b.first, b.least = lag, lag
	}
	// Requests that refill a buffer come all at once, so this is time by the clock.
	elapsed := float64(b.samples) + lag - b.first
	b.samples, b.least = b.samples+samples, min(b.least, lag)
	return elapsed >= dryFor && lag-b.least < lost/2
}

func clampDrift(ratio float64) float64 { return min(max(ratio, -maxDrift), maxDrift) }

const (
	sincTaps   = 16
	sincBefore = sincTaps/2 - 1
	sincPhases = 2048
	// fillChunk is the most samples that are resampled in one go.
	fillChunk = 512
	// longestSkip bounds the work of one Skip, as after the machine has slept.
	longestSkip = Rate
)

// A Follower resamples a mixer's timeline for a device, so slightly that it
// cannot be heard. It reads only 8 samples ahead, where a library's resampler
// would add a whole buffer to the delay.
type Follower struct {
	mixer *Mixer
	drift drift
	begun bool

	mixed []Sample // the timeline, up to the mixer's position
	at    float64  // the position of the next output, from mixed[sincBefore]
	sinc  Sinc
}

// NewFollower returns a follower that takes all of m's samples.
func NewFollower(m *Mixer) *Follower {
	return &Follower{mixer: m, mixed: make([]Sample, sincTaps, 2*fillChunk), sinc: NewSinc(sincTaps/2, sincPhases, 1)}
}

// Position returns the place on the timeline of the next sample that Fill gives.
func (f *Follower) Position() float64 {
	return float64(f.mixer.Position()-int64(len(f.mixed)-sincBefore)) + f.at
}

// Jumps counts the times that the follower has lost its place, once it had found it.
func (f *Follower) Jumps() int { return f.drift.jumps }

// Fill overwrites out with the next samples for the device. By the clock, the
// first of them ought to be the timeline's sample due, which may be a noisy guess.
func (f *Follower) Fill(out []Sample, due float64) {
	if !f.begun {
		f.begun = true
		f.jump(due - f.Position())
	}
	if jump := f.drift.observe(due-f.Position(), len(out)); jump != 0 {
		f.jump(jump)
	}
	for len(out) > 0 {
		n := min(len(out), fillChunk)
		f.resample(out[:n])
		out = out[n:]
	}
}

// Skip mixes the timeline up to a sample and throws that away, in place of a device
// that is not asking. So every sound goes on, and is in its place when one asks again.
func (f *Follower) Skip(to float64) {
	var unheard [fillChunk]Sample
	if left := to - f.Position(); left > longestSkip {
		f.jump(left - longestSkip)
	}
	for f.Position()+1 <= to {
		f.resample(unheard[:int(min(to-f.Position(), fillChunk))])
	}
	// A device that comes back fills its buffers anew, as it did at the start.
	f.begun, f.drift.windows, f.drift.samples, f.drift.behind.samples = false, 0, 0, 0
}

func (f *Follower) jump(samples float64) {
	f.mixer.MoveTo(f.mixer.Position() + int64(math.Round(samples)))
}

func (f *Follower) resample(out []Sample) {
	step := 1 + f.drift.ratio
	end := f.at + step*float64(len(out))
	if have, need := len(f.mixed), int(end)+sincTaps; need > have {
		f.mixed = f.mixed[:need]
		f.mixer.Mix(f.mixed[have:])
	}
	for i := range out {
		at := f.at + step*float64(i)
		whole := int(at)
		out[i] = f.sinc.At(f.mixed[whole:], int((at-float64(whole))*sincPhases+0.5))
	}
	used := int(end)
	f.mixed, f.at = f.mixed[:copy(f.mixed, f.mixed[used:])], end-float64(used)
}
