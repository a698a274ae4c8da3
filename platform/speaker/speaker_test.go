package speaker

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"strings"
	"testing"
	"time"
)

// fakeOutput stands for oto, so that no test here looks for a device.
type fakeOutput struct {
	waiting, size int // bytes
	started       chan struct{}
	err           error
}

func (o *fakeOutput) BufferedSize() int       { return o.waiting }
func (o *fakeOutput) SetBufferSize(bytes int) { o.size = bytes }
func (o *fakeOutput) Play()                   { close(o.started) }
func (o *fakeOutput) Pause()                  {}
func (o *fakeOutput) Err() error              { return o.err }

type rig struct {
	*stream
	out    *fakeOutput
	ahead  time.Duration
	checks chan time.Time
	done   chan error
}

func newRig(ctx context.Context, deviceErr error) *rig {
	r := &rig{out: &fakeOutput{started: make(chan struct{}), err: deviceErr}, checks: make(chan time.Time), done: make(chan error, 1)}
	r.stream = &stream{rate: 48000, buffer: 960, output: r.out, fill: func(samples [][2]float32, ahead time.Duration) {
		r.ahead = ahead
		for i := range samples {
			samples[i] = [2]float32{0.25, -0.5}
		}
	}}
	go func() { r.done <- r.play(ctx, r.checks) }()
	<-r.out.started
	return r
}

// check lets up to n checks pass, and returns the error if the stream ends.
func (r *rig) check(n int) error {
	for range n {
		select {
		case r.checks <- time.Time{}:
		case err := <-r.done:
			return err
		}
	}
	return nil
}

func TestAReadTopsUpAndSaysHowMuchIsAhead(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r := newRig(ctx, nil)
	r.out.waiting = 720 * sampleSize
	data := make([]byte, r.out.size)
	n, err := r.Read(data)
	if right := math.Float32frombits(binary.LittleEndian.Uint32(data[n-4:])); n != 240*sampleSize || right != -0.5 || r.ahead != 35*time.Millisecond || err != nil {
		t.Errorf("%d bytes that end in %g, behind %v: %v", n, right, r.ahead, err)
	}
	cancel()
	if err := <-r.done; err != nil {
		t.Error(err)
	}
	if n, _ := r.Read(data); n != 0 {
		t.Error("fill was called after Play returned")
	}
}

func TestTheBufferGrowsForASystemThatTakesMore(t *testing.T) {
	r := newRig(t.Context(), nil)
	const bite = 2048 * sampleSize
	for range 40 {
		n, _ := r.Read(make([]byte, r.out.size))
		r.out.waiting = max(r.out.waiting+n-bite, 0)
	}
	if r.out.size <= bite || r.out.size > bite+r.buffer*sampleSize {
		t.Errorf("%d bytes wait for a system that takes %d", r.out.size, bite)
	}
}

func TestADeviceThatGoesAwayIsAnError(t *testing.T) {
	unplugged := errors.New("unplugged")
	if err := newRig(t.Context(), unplugged).check(2); !errors.Is(err, unplugged) {
		t.Errorf("one that fails: %v", err)
	}

	r := newRig(t.Context(), nil)
	for range 3 {
		if _, _ = r.Read(make([]byte, 80)); r.check(idleChecks/2) != nil {
			t.Fatal("a slow device was given up")
		}
	}
	if err := r.check(idleChecks + 1); err == nil || !strings.Contains(err.Error(), "stopped taking") {
		t.Errorf("one that hangs: %v", err)
	}

	r = newRig(t.Context(), nil)
	for data, n := make([]byte, r.out.size), 1; n > 0; {
		n, _ = r.Read(data)
	}
	if err := r.check(2); err == nil || !strings.Contains(err.Error(), "faster") {
		t.Errorf("one that is not paced: %v", err)
	}
}

func TestNothingIsOpenedWhenOffOrMisconfigured(t *testing.T) {
	t.Setenv("ISOTICK_SOUND", "off")
	if err := (Device{}).Play(t.Context(), 48000, nil); err != nil || system.context != nil {
		t.Error(err)
	}
	if err := (Device{Buffer: 20}).Play(t.Context(), 48000, nil); err == nil || !strings.Contains(err.Error(), "Buffer is 20ns") {
		t.Error(err)
	}
}
