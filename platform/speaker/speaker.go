// Package speaker is the system's sound device, through oto. A game gives a
// [Device] to its audio.Mixer, and uses nothing else here.
//
// On Linux this package needs cgo and ALSA's headers (libasound2-dev), and
// programs that import it need libasound. Nothing else in the engine does.
package speaker

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"sync"
	"time"
)

// A Device is the system's default output. The zero value is ready to use.
//
// With ISOTICK_SOUND=off in the environment it opens nothing and is silent,
// which suits scripts that run a game.
type Device struct {
	// Buffer is the length of the system's buffer, from 5 ms to 1 s. A longer one
	// survives a busier machine, and makes the mixer's default Delay longer. Zero means
	// what is safe on the system: 21 ms on Linux, 50 on Windows and 128 on macOS.
	// The first value that a process uses holds for the whole of it.
	Buffer time.Duration
}

// buffers returns the length of the system's buffer, and of what waits in front of it.
func (d Device) buffers(goos string) (system, waiting time.Duration) {
	switch goos {
	case "windows": // This is oto's own default.
		system = cmp.Or(d.Buffer, 50*time.Millisecond)
	case "darwin", "ios": // oto has found that a Mac needs this much. It takes a quarter at a time.
		system = cmp.Or(d.Buffer, 128*time.Millisecond)
		return system, system / 3
	default: // 1,024 samples at 48 kHz
		system = cmp.Or(d.Buffer, 21334*time.Microsecond)
	}
	return system, system
}

// Latency returns how long samples wait in the device's buffers. The mixer's
// default Delay allows for it.
func (d Device) Latency() time.Duration {
	system, waiting := d.buffers(runtime.GOOS)
	return system + waiting
}

const (
	minBuffer, maxBuffer = 5 * time.Millisecond, time.Second
	// sampleSize is the number of bytes in two float32 channels.
	sampleSize = 8

	// checkEvery is the time between looks for a device that has failed. One that
	// merely takes no samples is waited for, since a suspended one comes back.
	checkEvery = 100 * time.Millisecond
	// A device that takes this much between two checks is not playing it.
	tooMuch = 10 * time.Second
	// dryReads in a row that find nothing waiting mean that the system takes more
	// at a time than it was asked to, so more must wait for it.
	dryReads = 4
	// maxGrowth bounds that, as a multiple of the buffer.
	maxGrowth = 8
)

// An output is what Play needs of oto.
type output interface {
	// BufferedSize returns the number of bytes that wait for the system.
	BufferedSize() int
	// SetBufferSize sets how many should.
	SetBufferSize(bytes int)
	Play()
	Pause()
	Err() error
}

// Play asks fill for samples until ctx is done or the device fails. It implements
// audio.Device.
//
// It waits for a device that is suspended. On Windows, oto moves to another device when
// one is unplugged, as PulseAudio and PipeWire do on Linux. But oto opens the system's
// sound only once in a process, so if that itself fails, as when the sound server
// ends, every later call gives the same error.
func (d Device) Play(ctx context.Context, rate int, fill func(samples [][2]float32, ahead time.Duration)) error {
	if d.Buffer != 0 && (d.Buffer < minBuffer || d.Buffer > maxBuffer) {
		return fmt.Errorf("speaker: Buffer is %v: it must be from %v to %v, or 0 for the default", d.Buffer, minBuffer, maxBuffer)
	}
	if os.Getenv("ISOTICK_SOUND") == "off" {
		return nil
	}
	s := &stream{rate: rate, fill: fill}
	if err := s.open(d); err != nil {
		return err
	}
	checks := time.NewTicker(checkEvery)
	defer checks.Stop()
	err := s.play(ctx, checks.C)
	if err != nil {
		system.failure.Store(&err)
	}
	return err
}

// A stream is the reader that oto takes samples from.
type stream struct {
	rate   int
	buffer int // the system's, in samples
	output output

	mu      sync.Mutex // between oto's goroutine and that of play
	fill    func([][2]float32, time.Duration)
	samples [][2]float32
	waiting int // how many samples to keep ready
	dry     int // reads in a row that found none
	given   int // since the last check
	err     error
}

func (s *stream) duration(samples int) time.Duration {
	return time.Duration(samples) * time.Second / time.Duration(s.rate)
}

func (s *stream) play(ctx context.Context, checks <-chan time.Time) error {
	s.samples = make([][2]float32, maxGrowth*s.buffer)
	s.output.SetBufferSize(s.waiting * sampleSize)
	s.output.Play()
	defer s.stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-checks:
		}
		s.mu.Lock()
		err := s.err
		s.given = 0
		s.mu.Unlock()
		if err == nil {
			err = s.output.Err()
		}
		if err != nil {
			return fmt.Errorf("the sound device has failed: %w", err)
		}
	}
}

// stop makes sure that fill is never called again.
func (s *stream) stop() {
	s.mu.Lock()
	s.err = errors.New("stopped")
	s.mu.Unlock()
	s.output.Pause()
}

// Read tops up what waits for the system, and gives no more than that, since
// all that waits is delay.
func (s *stream) Read(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil && s.duration(s.given) > tooMuch {
		// ALSA's null device is one of these, and would keep a core busy.
		s.err = errors.New("it takes samples far faster than they can be played")
	}
	if s.err != nil {
		return 0, s.err
	}
	waiting := s.output.BufferedSize() / sampleSize
	s.dry++
	if waiting > 0 {
		s.dry = 0
	} else if s.dry >= dryReads {
		s.dry, s.waiting = 0, min(s.waiting+s.buffer/2, len(s.samples))
		s.output.SetBufferSize(s.waiting * sampleSize)
	}

	samples := s.samples[:max(min(s.waiting-waiting, len(data)/sampleSize), 0)]
	s.fill(samples, s.duration(waiting+s.buffer))
	for i, sample := range samples {
		binary.LittleEndian.PutUint32(data[i*sampleSize:], math.Float32bits(sample[0]))
		binary.LittleEndian.PutUint32(data[i*sampleSize+4:], math.Float32bits(sample[1]))
	}
	s.given += len(samples)
	return len(samples) * sampleSize, nil
}
