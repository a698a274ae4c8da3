// Package mix is the audio thread's half of sound. A [Mixer] carries out
// commands, each at its own sample of a timeline, and adds up the voices. A
// [Follower] hands that timeline to a device whose clock is not quite the game's.
//
// It knows nothing of steps or scenes, which belong to package score. Once its
// values are made, it allocates nothing and never waits for the game.
package mix

import "time"

// Rate is the number of samples in a second, of every clip and of the timeline.
const Rate = 48000

// A Sample is a value for the left and the right channel, from -1 to 1.
type Sample = [2]float32

// Samples returns the number of samples in d, which need not be whole.
func Samples(d time.Duration) float64 { return d.Seconds() * Rate }

// A Clip is a sound at [Rate]. It never changes once it is made.
type Clip struct {
	Name string
	// Samples are the whole sound, or if it is streamed, its beginning, which
	// plays while the decoder starts.
	Samples []Sample
	// Open is set if the sound is streamed. It returns the samples from the
	// given one on, and if loop is set, goes round for ever.
	Open func(from int64, loop bool) Reader

	// When a whole sound loops, its last Outro samples are left out, and the Seam
	// plays in their place. It then goes back to LoopStart, which may be in the seam.
	Outro, LoopStart int64
	Seam             []Sample
}

// from returns the samples of a whole sound that follow each other in memory, from
// a position that counts through any loops. There are none outside the sound.
func (c *Clip) from(at int64, loop bool) []Sample {
	length := int64(len(c.Samples))
	if at < 0 || !loop && at >= length {
		return nil
	}
	if !loop {
		return c.Samples[at:]
	}
	length -= c.Outro
	if end := length + int64(len(c.Seam)); at >= end {
		at = c.LoopStart + (at-end)%(end-c.LoopStart)
	}
	if at < length {
		return c.Samples[at:length]
	}
	return c.Seam[at-length:]
}

// A Reader decodes a streamed clip.
type Reader interface {
	// Read fills all of out, unless the sound ends or there is an error.
	Read(out []Sample) (int, error)
	Close() error
}
