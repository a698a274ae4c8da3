package audio

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/engine/internal/score"
)

// DefaultDelay is a mixer's Delay unless its device needs more. It leaves room for the
// speaker's buffers on Linux, which take 43 ms of it, and for a frame that comes 33 ms late.
const DefaultDelay = 80 * time.Millisecond

const (
	maxDelay = 5 * time.Second
	// lateFrame is the room that the default delay leaves beyond a device's buffers.
	lateFrame = 37 * time.Millisecond
	// retryAfter is the time from a device's failure until it is tried again.
	retryAfter = 500 * time.Millisecond
	// closeWait is how long the end of a run waits for a device that does not answer.
	closeWait = time.Second
)

// A Device takes samples at its own pace. Package speaker has the real one.
//
// It may also have the method Latency() time.Duration, which says how long samples
// wait in its buffers. The mixer's default Delay then allows for that.
type Device interface {
	// Play is called on a goroutine of its own, and returns when ctx is done or the
	// device has failed. Until then it calls fill, one call at a time, for the next
	// stereo samples at the given rate. Ahead is its best guess of how long it will
	// be until the first of them is heard.
	//
	// If it returns an error, it is called again half a second later. If it returns
	// nil, the rest of the run is silent.
	Play(ctx context.Context, rate int, fill func(samples [][2]float32, ahead time.Duration)) error
}

// A Mixer is the system that makes a game's sounds heard. Put one in
// [engine.Config.Global]. Without it they are silent, and nothing else differs.
type Mixer struct {
	_ struct{} `state:"resource"` // State refers to it, and never copies it.

	// Device plays the sound. It is not opened on a virtual display, as under
	// -headless, in an export and in package enginetest. If it fails, the game gets
	// one warning. While it is failing or suspended, sounds go on unheard, so each is
	// in its right place when the device comes back.
	Device Device `state:"-"`
	// Delay is the time from when a step is seen until its sounds are heard, as far
	// as the device can tell. Zero means [DefaultDelay], or 37 ms more than the device's
	// Latency if that is longer: with the speaker, 137 ms on Windows and 208 on macOS.
	// A sound whose step runs too late for it starts as soon as it can, and if that
	// keeps happening, a warning says so.
	//
	// Once in a run, the loop may find that a driver shows frames later than it thought.
	// Sound then moves later to match, when no rhythm is going that would stumble.
	Delay time.Duration `state:"-"`
	// OnPlay, if set, is given the name of each sound as it is sent to be heard,
	// with or without a device. It is for tests and captions: like per-frame
	// code, it must not change what steps read.
	OnPlay func(name string) `state:"-"`

	session *session `state:"-"`
}

// A session is a mixer's part in one run. It listens to the run to look after the device.
type session struct {
	device Device
	delay  time.Duration
	score  *score.Score
	clock  listen.Clock // the window's, since Go's own is too coarse on Windows to keep time by
	warn   func(error)

	opened bool
	cancel context.CancelFunc // nil unless the device has been opened
	failed chan error         // gets the device's first error
	ended  chan struct{}      // is closed when the device will not be tried again; nil once that has been seen
}

// Start joins the mixer to the run.
func (m *Mixer) Start(t *engine.Tick) error {
	if m.Delay < 0 || m.Delay > maxDelay {
		return fmt.Errorf("Delay is %v: it must be up to %v, or 0 for the default", m.Delay, maxDelay) //nolint:staticcheck // It is a field's name.
	}
	port, needed := plug.Of(t), DefaultDelay
	if device, ok := m.Device.(interface{ Latency() time.Duration }); ok {
		needed = max(needed, device.Latency()+lateFrame)
	}
	m.session = &session{device: m.Device, delay: cmp.Or(m.Delay, needed), score: score.Of(t), clock: port.Clock, warn: port.Warn}
	m.session.score.OnPlay = m.OnPlay
	if !port.Virtual && m.Device != nil {
		port.Listen(m.session)
	}
	return nil
}

// Stepped opens the device. That waits until all the first systems have started, in
// case one of them takes the sound for an export.
func (s *session) Stepped(*listen.Step) {
	if s.opened {
		return
	}
	s.opened = true
	if output, ok := s.score.Listen(s.clock.Now, s.delay); ok {
		ctx, cancel := context.WithCancel(context.Background())
		s.cancel, s.failed, s.ended = cancel, make(chan error, 1), make(chan struct{})
		go s.play(ctx, output, s.failed, s.ended)
	}
}

// play runs the device, and tries it again each time that it fails.
func (s *session) play(ctx context.Context, output *score.Output, failed chan<- error, ended chan<- struct{}) {
	defer close(ended)
	for first := true; ; first = false {
		if err := s.device.Play(ctx, score.Rate, output.Fill); err == nil {
			return
		} else if first {
			failed <- err
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(retryAfter):
		}
	}
}

func (*session) Jumped(listen.Jump) {}

// Advanced looks, without waiting, for a device that has failed or given up.
func (s *session) Advanced(listen.Pace) {
	select {
	case err := <-s.failed:
		s.warn(fmt.Errorf("playing on without sound, until the device comes back: %w", err))
	case <-s.ended:
		s.ended = nil
		s.score.Silence()
	default:
	}
}

// Stop closes the device.
func (m *Mixer) Stop() error {
	s := m.session
	s.opened, s.score.OnPlay = true, nil
	if s.ended != nil {
		s.cancel()
		s.score.Silence()
		select {
		case <-s.ended:
		case <-time.After(closeWait):
		}
		s.failed, s.ended = nil, nil // The run may go on, with another mixer.
	}
	return nil
}
