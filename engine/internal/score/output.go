package score

import (
	"math"
	"sync"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/internal/mix"
	"github.com/isotick/isotick/timing"
)

// patience is for how many samples a device may ask for nothing, beyond what it has in hand,
// before sounds go on without it. It has longer at first, since it may be slow to open.
const patience, firstPatience = Rate / 4, 2 * Rate

// An Output is a score's samples, for a device with a goroutine of its own.
type Output struct {
	*mix.Follower
	counter timing.Counter
	now     func() timing.Reading
	delay   time.Duration

	mixing   sync.Mutex     // guards the follower and the rest; the game's goroutine never waits for it
	reading  timing.Reading // a recent one, since the counter may wrap
	seen     float64        // the timeline's sample that was to be seen then
	ahead    time.Duration  // as the device last said
	deadline float64        // the sample by which it should have asked again
}

// Listen returns the score's samples for a device, which is to play each one the given
// delay after its step is seen. Both goroutines read the window's clock through now.
// It reports false if something else takes the samples already.
func (s *Score) Listen(now func() timing.Reading, delay time.Duration) (*Output, bool) {
	if s.mixer != nil {
		return nil, false
	}
	s.mixer = mix.NewMixer()
	o := &Output{Follower: mix.NewFollower(s.mixer), counter: s.timeline.clock.Counter(), now: now, delay: delay, reading: now()}
	o.seen = s.timeline.at(o.reading)
	o.deadline, s.output = o.seen+firstPatience, o
	return o, true
}

// Fill gives the device its next samples. It still has ahead to play before them.
func (o *Output) Fill(samples [][2]float32, ahead time.Duration) {
	o.mixing.Lock()
	defer o.mixing.Unlock()
	seen := o.seen + mix.Samples(o.counter.Duration(o.reading, o.now()))
	o.ahead = ahead
	o.skipIfOverdue(seen)
	o.deadline = seen + mix.Samples(ahead) + float64(len(samples)) + patience
	o.Follower.Fill(samples, o.due(seen))
}

// follow relates the timeline to the clock after a frame, unless the device is being filled just then.
func (o *Output) follow(l *timeline) {
	if o.mixing.TryLock() {
		defer o.mixing.Unlock()
		o.reading, o.seen = l.reading, l.at(l.reading)
		o.skipIfOverdue(o.seen)
	}
}

// due returns the sample that the device should be given while another is being seen.
func (o *Output) due(seen float64) float64 { return seen + mix.Samples(o.ahead-o.delay) }

// skipIfOverdue takes the samples in place of a device that has failed or is suspended.
func (o *Output) skipIfOverdue(seen float64) {
	if seen > o.deadline {
		o.Skip(o.due(seen))
	}
}

// A Capture is a global system that takes a run's sound in place of a device, for
// an export. What it reads depends on the steps alone, and has no delay.
type Capture struct {
	score *Score `state:"-"`
}

// Start has the capture take the samples, before any device is opened.
func (c *Capture) Start(t *engine.Tick) error {
	s := Of(t)
	c.score, s.mixer = s, mix.NewMixer()
	s.mixer.Patient = true
	s.timeline.begun, s.timeline.running, s.timeline.unanchored = true, true, true
	return nil
}

// Begin makes the instant that the last frame showed the first sample to be read.
func (c *Capture) Begin() {
	s, l := c.score, &c.score.timeline
	first := int64(math.Round(l.next - (1-l.pace.Alpha)*l.stepLength()))
	var unheard [512]mix.Sample
	for s.mixer.Position() < first {
		s.mixer.Mix(unheard[:min(first-s.mixer.Position(), int64(len(unheard)))])
	}
	s.mixer.MoveTo(first)
}

// Read overwrites out with the next samples. The steps that they belong to must
// have run, so read a frame's samples after the frame that follows it.
func (c *Capture) Read(out [][2]float32) { c.score.mixer.Mix(out) }

// Stop stops the decoders of any music that is playing.
func (c *Capture) Stop() error {
	c.score.Silence()
	return nil
}
