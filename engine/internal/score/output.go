package score

import (
	"math"
	"sync/atomic"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/internal/mix"
)

// An Output is a score's samples, for a device with a goroutine of its own.
type Output struct {
	*mix.Follower
	clock func() time.Duration
	delay time.Duration
	zero  atomic.Int64 // what clock read when the timeline's sample 0 was to be seen
}

// setClock relates the device's clock to the window's, which only the game's
// goroutine may read. If that is interrupted between the two readings, the
// device seems late, and the follower takes no notice.
func (o *Output) setClock(l *timeline) {
	now := o.clock()
	sample := l.at(l.clock.Now())
	o.zero.Store(int64(now) - int64(sample/Rate*float64(time.Second)))
}

// Fill gives the device its next samples. It still has ahead to play before them.
func (o *Output) Fill(samples [][2]float32, ahead time.Duration) {
	o.Follower.Fill(samples, mix.Samples(o.clock()+ahead-o.delay-time.Duration(o.zero.Load())))
}

// A Capture is a global system that takes a run's sound in place of a device, for
// an export. What it reads depends on the steps alone, and has no delay.
type Capture struct {
	score *Score `state:"-"`
}

// Start makes the capture the run's listener, before any device is opened.
func (c *Capture) Start(t *engine.Tick) error {
	s := Of(t)
	c.score, s.mixer = s, mix.NewMixer()
	s.mixer.Patient, s.timeline.begun, s.timeline.floating = true, true, true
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
