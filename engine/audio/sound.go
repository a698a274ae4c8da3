package audio

import (
	"io/fs"

	"github.com/isotick/isotick/engine/audio/internal/decode"
	"github.com/isotick/isotick/engine/internal/mix"
)

// A Sound is something to play, any number of times at once. It never changes
// and needs no freeing. Like a texture, it is no part of the game's state, which
// may point to it. It can be made on any goroutine.
type Sound struct{ clip *mix.Clip }

// Load decodes a WAV or MP3 file, of up to ten minutes, into memory. A WAV may
// be mono or stereo, of 8 to 32-bit integers or of floats, at 4 to 384 kHz.
func Load(fsys fs.FS, name string) (*Sound, error) {
	return newSound(decode.Whole(name, decode.File(fsys, name)))
}

// Stream is [Load] for music. It checks the beginning of the file, and decodes
// the rest while it plays, so the file must stay where it is. If that fails, the
// sound ends with a warning.
func Stream(fsys fs.FS, name string) (*Sound, error) {
	return newSound(decode.Streamed(name, decode.File(fsys, name)))
}

// A Source gives stereo samples, from -1 to 1: a synthesizer, or the decoder of
// another format. Any Streamer of the beep library is one. A source that is also
// an [io.Closer] is closed after use.
type Source interface {
	// Stream fills as much of samples as it can, and returns how many that was.
	// When it has no more it returns 0 and false.
	Stream(samples [][2]float64) (n int, ok bool)
	// Err returns what ended the samples early, or nil.
	Err() error
}

// LoadSource is [Load] for a source of rate samples a second. The name is for
// errors, and tells one sound from another, so give each its own.
func LoadSource(name string, rate int, source Source) (*Sound, error) {
	return newSound(decode.Whole(name, func() (decode.Source, int, error) { return source, rate, nil }))
}

// StreamSource is [Stream] for a source, which may be endless. It calls open
// now, and on other goroutines for each time that the sound is played or loops.
// Each source must give the same samples, from the beginning.
func StreamSource(name string, rate int, open func() (Source, error)) (*Sound, error) {
	return newSound(decode.Streamed(name, func() (decode.Source, int, error) {
		source, err := open()
		return source, rate, err
	}))
}

func newSound(clip *mix.Clip, err error) (*Sound, error) {
	if err != nil {
		return nil, err
	}
	return &Sound{clip}, nil
}
