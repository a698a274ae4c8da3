package speaker

import (
	"cmp"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ebitengine/oto/v3"
)

// system is oto's context. It allows one in a process, which cannot be closed.
var system struct {
	once    sync.Once
	context *oto.Context
	rate    int
	device  Device // the first, whose buffer it has
	failure atomic.Pointer[error]
}

// A player also reports the errors of its context, where a lost device shows.
type player struct{ *oto.Player }

func (p player) Err() error { return cmp.Or(system.context.Err(), p.Player.Err()) }

// open gives the stream its output.
func (s *stream) open(d Device) error {
	system.once.Do(func() {
		silenceALSA()
		buffer, _ := d.buffers(runtime.GOOS)
		context, ready, err := oto.NewContext(&oto.NewContextOptions{SampleRate: s.rate, ChannelCount: 2, Format: oto.FormatFloat32LE, BufferSize: buffer})
		if err == nil {
			<-ready
			err = context.Err()
		}
		if system.context, system.rate, system.device = context, s.rate, d; err != nil {
			// oto lists every device that it tried, and the default comes first.
			err = fmt.Errorf("no sound device could be opened: %.120w", err)
			system.failure.Store(&err)
		}
	})
	if err := system.failure.Load(); err != nil {
		return *err
	}
	if s.rate != system.rate {
		return fmt.Errorf("speaker: the device is open at %d Hz, and cannot change to %d", system.rate, s.rate)
	}
	buffer, waiting := system.device.buffers(runtime.GOOS)
	s.buffer, s.waiting = int(buffer*time.Duration(s.rate)/time.Second), int(waiting*time.Duration(s.rate)/time.Second)
	s.output = player{system.context.NewPlayer(s)}
	return nil
}
