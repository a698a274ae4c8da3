package score

import (
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/internal/mix"
)

// patience is how long a device may ask for nothing, beyond what it has in hand, before
// sounds go on without it. It has longer at first, since it may be slow to open.
const patience, firstPatience = 250 * time.Millisecond, 2 * time.Second

// An Output is a score's samples, for a device with a goroutine of its own.
type Output struct {
	*mix.Follower
	clock func() time.Duration
	delay time.Duration
	zero  atomic.Int64 // what clock read when the timeline's sample 0 was to be seen

	mixing   sync.Mutex    // guards the follower and the rest; the game's goroutine never waits for it
	ahead    time.Duration // as the device last said
	deadline time.Duration // by when it should have asked again
}

// Listen returns the score's samples for a device, which is to play each one
// the given delay after its step is seen. Both goroutines call clock.
// It reports false if something else takes the samples already.
func (s *Score) Listen(clock func() time.Duration, delay time.Duration) (*Output, bool) {
	if s.mixer != nil {
		return nil, false
	}
	s.mixer = mix.NewMixer()
	s.output = &Output{Follower: mix.NewFollower(s.mixer), clock: clock, delay: delay, deadline: clock() + firstPatience}
	s.output.setClock(&s.timeline)
	return s.output, true
}

// setClock relates the timeline to the clock. If it is interrupted between its two
// readings, the device seems late, and the follower takes no notice.
func (o *Output) setClock(l *timeline) {
	now := o.clock()
	sample := l.at(l.clock.Now())
	o.zero.Store(int64(now) - int64(sample/Rate*float64(time.Second)))
}

// due returns the timeline's sample that the device should be given next.
func (o *Output) due(now time.Duration) float64 {
	return mix.Samples(now + o.ahead - o.delay - time.Duration(o.zero.Load()))
}

// Fill gives the device its next samples. It still has ahead to play before them.
func (o *Output) Fill(samples [][2]float32, ahead time.Duration) {
	o.mixing.Lock()
	defer o.mixing.Unlock()
	now := o.clock()
	if o.ahead = ahead; now > o.deadline {
		o.Skip(o.due(now))
	}
	o.deadline = now + ahead + time.Duration(len(samples))*time.Second/Rate + patience
	o.Follower.Fill(samples, o.due(now))
}

// standIn takes the samples in place of a device that has failed or is suspended.
func (o *Output) standIn() {
	if !o.mixing.TryLock() {
		return
	}
	defer o.mixing.Unlock()
	if now := o.clock(); now > o.deadline {
		o.Skip(o.due(now))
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
	s.mixer.Patient, s.timeline.begun, s.timeline.unanchored = true, true, true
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
