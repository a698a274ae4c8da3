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

// DefaultDelay leaves room for the speaker's buffers, which take 43 ms of it,
// and for a frame that comes 33 ms late.
const DefaultDelay = 80 * time.Millisecond

const (
	maxDelay = 5 * time.Second
	// closeWait is how long the end of a run waits for a device that does not answer.
	closeWait = time.Second
)

// A Device takes samples at its own pace. Package speaker has the real one.
type Device interface {
	// Play is called once, on a goroutine of its own, and returns when ctx is done
	// or the device has failed. Until then it calls fill, one call at a time, for
	// the next stereo samples at the given rate. Ahead is its best guess of how
	// long it will be until the first of them is heard.
	Play(ctx context.Context, rate int, fill func(samples [][2]float32, ahead time.Duration)) error
}

// A Mixer is the system that makes a game's sounds heard. Put one in
// [engine.Config.Global]. Without it they are silent, and nothing else differs.
type Mixer struct {
	// Device plays the sound. It is not opened on a virtual display, as under
	// -headless, in an export and in package enginetest. If there is no such
	// device, or it goes away, the game gets one warning and plays on.
	Device Device `state:"-"`
	// Delay is the time from when a step is seen until its sounds are heard, as
	// far as the device can tell. Zero means [DefaultDelay]. A sound whose step
	// runs too late for it starts as soon as it can.
	Delay time.Duration `state:"-"`
	// OnPlay, if set, is given the name of each sound as it is sent to be heard,
	// with or without a device. It is for tests and captions: like per-frame
	// code, it must not change what steps read.
	OnPlay func(name string) `state:"-"`

	session *session `state:"-"`
}

// A session is a mixer's part in one run.
type session struct {
	mixer  *Mixer
	warn   func(error)
	score  *score.Score
	opened bool
	cancel context.CancelFunc
	ended  chan error // gets what Device.Play returned; nil unless that is awaited
}

// Start joins the mixer to the run.
func (m *Mixer) Start(t *engine.Tick) error {
	if m.Delay < 0 || m.Delay > maxDelay {
		return fmt.Errorf("Delay is %v: it must be up to %v, or 0 for the default", m.Delay, maxDelay) //nolint:staticcheck // It is a field's name.
	}
	port := plug.Of(t)
	m.session = &session{mixer: m, score: score.Of(t), warn: port.Warn}
	m.session.score.OnPlay = m.OnPlay
	if !port.Virtual && m.Device != nil {
		port.Listen(m.session)
	}
	return nil
}

// Stepped opens the device. That waits until all the first systems have started, in
// case one of them takes the sound for an export.
func (s *session) Stepped(*listen.Step) { s.mixer.open(s) }

func (*session) Jumped(listen.Jump) {}

func (m *Mixer) open(s *session) {
	if s.opened {
		return
	}
	s.opened = true
	began := time.Now()
	output, ok := s.score.Listen(func() time.Duration { return time.Since(began) }, cmp.Or(m.Delay, DefaultDelay))
	if !ok {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	device, ended := m.Device, make(chan error, 1)
	s.cancel, s.ended = cancel, ended
	go func() { ended <- device.Play(ctx, score.Rate, output.Fill) }()
}

// Advanced looks, without waiting, for a device that has given up.
func (s *session) Advanced(listen.Pace) {
	select {
	case err := <-s.ended:
		s.ended = nil
		s.score.Silence()
		if err != nil {
			s.warn(fmt.Errorf("playing on without sound: %w", err))
		}
	default:
	}
}

// Stop closes the device.
func (m *Mixer) Stop() error {
	s := m.session
	s.opened, s.score.OnPlay = true, nil
	if s.cancel == nil {
		return nil
	}
	s.cancel()
	s.score.Silence()
	if s.ended != nil {
		select {
		case <-s.ended: //nolint:errcheck // A device's failure is no error of the run's, which is over.
		case <-time.After(closeWait):
		}
		s.ended = nil
	}
	return nil
}
