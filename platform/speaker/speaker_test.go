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
	r.stream = &stream{rate: 48000, buffer: 960, waiting: 960, output: r.out, fill: func(samples [][2]float32, ahead time.Duration) {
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
	if err := r.check(1000); err != nil {
		t.Errorf("one that is suspended for 100 s: %v", err)
	}
	if n, err := r.Read(make([]byte, 80)); n != 80 {
		t.Errorf("when it comes back, it gets %d bytes: %v", n, err)
	}

	r = newRig(t.Context(), nil)
	for data, n := make([]byte, r.out.size), 1; n > 0; {
		n, _ = r.Read(data)
	}
	if err := r.check(2); err == nil || !strings.Contains(err.Error(), "faster") {
		t.Errorf("one that is not paced: %v", err)
	}
}

// The least that oto's and SDL's sources trust is 50 ms on Windows, and 4 × 1,536 samples on a Mac.
func TestEachSystemHasABufferThatIsSafeThere(t *testing.T) {
	for goos, want := range map[string]struct{ buffer, takenAtOnce int }{"linux": {1024, 512}, "windows": {2400, 2400}, "darwin": {6144, 1536}} {
		system, waiting := Device{}.buffers(goos)
		if int(system.Seconds()*48000) != want.buffer || int(waiting.Seconds()*48000) < want.takenAtOnce {
			t.Errorf("%s: a buffer of %v, with %v in front", goos, system, waiting)
		}
		if system, _ := (Device{Buffer: time.Second}).buffers(goos); system != time.Second {
			t.Errorf("%s: a Buffer of 1s is %v", goos, system)
		}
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
