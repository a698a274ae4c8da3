package audio

import (
	"io"
	"io/fs"
	"time"

	"github.com/gopxl/beep/v2"

	"github.com/isotick/isotick/engine/audio/internal/decode"
	"github.com/isotick/isotick/engine/internal/score"
)

// A Sound is something to play, any number of times at once. It never changes
// and needs no freeing. Like a texture, it is no part of the game's state, which
// may point to it. It can be made on any goroutine.
type Sound struct {
	_ struct{} `state:"resource"` // State refers to it, and never copies it.
	scoreSound
}

type scoreSound = score.Sound

// Load decodes a file of up to ten minutes into memory, at 23 MB a minute. It may
// have any rate from 4 to 384 kHz, and is converted to 48. The format is told by the
// file's content:
//
//   - WAV or RF64, of 8 to 32-bit integers, floats, µ-law or A-law.
//   - MP3, from 11.025 kHz up. The silence that LAME and ffmpeg add is taken off, so
//     sounds start on time and loop. A file that was cut plays what is left of it.
//   - FLAC, of up to 24 bits.
//   - Ogg Opus, in mono or stereo.
//
// Surround sound in WAV and FLAC is mixed down to stereo. Any other file is an error
// that names the cause. A [Loader] reads other formats, such as Ogg Vorbis.
func Load(fsys fs.FS, name string) (*Sound, error) { return Loader{}.Load(fsys, name) }

// Stream is [Load] for music. It checks the beginning of the file, and decodes
// the rest while it plays, so the file must stay where it is. If that fails, the
// sound ends with a warning.
func Stream(fsys fs.FS, name string) (*Sound, error) { return Loader{}.Stream(fsys, name) }

// A Loader is [Load] and [Stream] with options. The zero value does just as they do.
type Loader struct {
	// LoopStart and LoopEnd are the part of the sound that [Loop] repeats. What comes
	// before it is an intro, which plays once. They are rounded to the file's nearest
	// sample, and a LoopEnd of 0 is the file's end.
	//
	// If both are 0, the file's own loop points count: the first loop in a WAV's smpl
	// chunk, or the tags LOOPSTART and LOOPLENGTH or LOOPEND of a FLAC or Opus file,
	// in samples. A file that has none repeats whole.
	LoopStart, LoopEnd time.Duration
	// Decoder is given the files whose format is not built in. The Decode function
	// of beep's package vorbis is one. For a stream it is called again, on other
	// goroutines, each time that the sound is played or loops.
	Decoder func(file io.ReadCloser) (beep.StreamSeekCloser, beep.Format, error)
}

// Load is the function [Load], with the loader's options.
func (l Loader) Load(fsys fs.FS, name string) (*Sound, error) { return l.read(fsys, name, false) }

// Stream is the function [Stream], with the loader's options.
func (l Loader) Stream(fsys fs.FS, name string) (*Sound, error) { return l.read(fsys, name, true) }

func (l Loader) read(fsys fs.FS, name string, streamed bool) (*Sound, error) {
	return newSound(decode.Request{Name: name, Open: decode.File(fsys, name, l.Decoder), Streamed: streamed, LoopStart: l.LoopStart, LoopEnd: l.LoopEnd})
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
	return newSound(decode.Request{Name: name, Open: func() (*decode.Decoder, error) { return decode.FromSource(source, rate), nil }})
}

// StreamSource is [Stream] for a source, which may be endless. It calls open
// now, and on other goroutines for each time that the sound is played or loops.
// Each source must give the same samples, from the beginning.
func StreamSource(name string, rate int, open func() (Source, error)) (*Sound, error) {
	return newSound(decode.Request{Name: name, Streamed: true, Open: func() (*decode.Decoder, error) {
		source, err := open()
		if err != nil {
			return nil, err
		}
		return decode.FromSource(source, rate), nil
	}})
}

func newSound(r decode.Request) (*Sound, error) {
	clip, err := r.Clip()
	if err != nil {
		return nil, err
	}
	return &Sound{scoreSound: score.NewSound(clip)}, nil
}
