package speaker

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/ebitengine/oto/v3"
)

// system is oto's context. It allows one in a process, which cannot be closed.
var system struct {
	once         sync.Once
	context      *oto.Context
	rate, buffer int
	err          error
}

// A player also reports the errors of its context, where a lost device shows.
type player struct{ *oto.Player }

func (p player) Err() error { return cmp.Or(system.context.Err(), p.Player.Err()) }

// open gives the stream its output.
func (s *stream) open() error {
	system.once.Do(func() {
		silenceALSA()
		system.rate, system.buffer = s.rate, s.buffer
		var ready chan struct{}
		system.context, ready, system.err = oto.NewContext(&oto.NewContextOptions{
			SampleRate: s.rate, ChannelCount: 2, Format: oto.FormatFloat32LE,
			BufferSize: s.duration(s.buffer) + 1, // oto rounds down
		})
		if system.err == nil {
			<-ready
			system.err = system.context.Err()
		}
	})
	switch {
	case system.err != nil:
		// oto lists every device that it tried, and the default comes first.
		return fmt.Errorf("no sound device could be opened: %.120w", system.err)
	case s.rate != system.rate:
		return fmt.Errorf("speaker: the device is open at %d Hz, and cannot change to %d", system.rate, s.rate)
	}
	s.buffer, s.output = system.buffer, player{system.context.NewPlayer(s)}
	return nil
}
