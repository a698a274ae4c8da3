package decode

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/isotick/isotick/engine/internal/mix"
)

const (
	minRate, maxRate = 4000, 384000
	// longestWhole bounds a sound that is held whole, which takes 23 MB a minute.
	longestWhole = 10 * time.Minute
	// headLength is how much of a streamed sound is kept ready.
	headLength = 256 * time.Millisecond
	// seamLength is the least number of samples over which a loop is stretched to a
	// whole number of them. Half a sample in so many is a third of a cent.
	seamLength = mix.Rate / 20
)

// A Request says how to make a clip.
type Request struct {
	Name string
	Open Opener
	// Streamed decodes only the beginning, and leaves the rest until it plays.
	Streamed bool
	// LoopStart and LoopEnd take the place of the file's loop, unless both are 0.
	LoopStart, LoopEnd time.Duration
}

// Clip decodes the sound.
func (r Request) Clip() (*mix.Clip, error) {
	d, err := r.Open()
	var clip *mix.Clip
	if err == nil {
		clip, err = r.read(d)
		err = errors.Join(err, d.Close())
	}
	if err != nil {
		return nil, fmt.Errorf("sound %q: %w", r.Name, err)
	}
	return clip, nil
}

func (r Request) read(d *Decoder) (*mix.Clip, error) {
	if d.rate < minRate || d.rate > maxRate {
		return nil, fmt.Errorf("its sample rate is %d Hz: want %d to %d", d.rate, minRate, maxRate)
	}
	samplesIn := func(t time.Duration) int64 { return int64(math.Round(t.Seconds() * float64(d.rate))) }
	limit := samplesIn(longestWhole) + 1
	if r.Streamed {
		limit = samplesIn(headLength)
	}
	var source []mix.Sample
	var err error
	for err == nil {
		var samples []mix.Sample
		samples, err = d.take(limit)
		source = append(source, samples...)
	}
	length := int64(len(source))
	switch {
	case !errors.Is(err, io.EOF):
		return nil, err
	case length == 0:
		return nil, errors.New("it has no samples")
	case length == limit && !r.Streamed:
		return nil, fmt.Errorf("it is longer than %g minutes: stream it", longestWhole.Minutes())
	case length == limit:
		length = math.MaxInt64
	}

	loop, chosen := d.loop, r.LoopStart != 0 || r.LoopEnd != 0
	if chosen {
		loop = Loop{samplesIn(r.LoopStart), samplesIn(r.LoopEnd)}
	}
	if loop.End = min(cmp.Or(loop.End, length), length); loop.Start < 0 || loop.Start >= loop.End {
		if chosen {
			return nil, fmt.Errorf("LoopStart is %v: it must be from 0 to before LoopEnd and the sound's end", r.LoopStart)
		}
		loop = Loop{0, length} // Editors leave the points of a longer file in one that they have cut.
	}

	f := newFilter(d.rate)
	inMemory := func() (*Decoder, error) {
		rest := source
		return &Decoder{read: func() (samples []mix.Sample, err error) {
			if samples, rest = rest[:min(len(rest), 4096)], rest[min(len(rest), 4096):]; len(rest) == 0 {
				err = io.EOF
			}
			return samples, err
		}}, nil
	}
	clip := &mix.Clip{Name: r.Name}
	if length > limit {
		clip.Samples = convert(newReader(inMemory, f, nil, 0), f.before(min(limit, loop.End)))
		clip.Open = func(from int64, loops bool) mix.Reader {
			stream := newReader(r.Open, f, nil, from)
			if loops {
				stream.loop, stream.loopFromFile = &loop, !chosen
			}
			return stream
		}
		return clip, nil
	}
	clip.Samples = convert(newReader(inMemory, f, nil, 0), max(int64(math.Round(float64(length)/f.step)), 1))
	joinLoop(clip, newReader(inMemory, f, &loop, 0))
	return clip, nil
}

// convert returns so many samples of a sound that is in memory, where nothing can fail.
func convert(r *reader, n int64) []mix.Sample {
	samples := make([]mix.Sample, n)
	_, _ = r.Read(samples)
	return samples
}

// joinLoop gives a clip the seam that leads from the end of its loop to the start.
//
// Once the rate is converted, the samples near each end of a loop depend on what lies
// beyond it, which differs between one pass and the next. And the loop's length is no
// longer a whole number. So the seam is converted from the source as it goes round,
// at a rate that is just enough off to land on one of the clip's samples.
func joinLoop(clip *mix.Clip, r *reader) {
	f, loop := r.filter, *r.loop
	leave, rejoin := loop.End, loop.Start
	if f.reach > 0 {
		leave = max(f.before(loop.End)-seamLength, 0)
		rejoin = int64(float64(loop.Start+f.reach)/f.step) + 2
		// A very short loop goes round several times in its seam.
		length := float64(loop.End-loop.Start) / f.step
		length *= math.Ceil(seamLength / length)
		end := rejoin + int64(math.Round(length))
		r.origin = float64(leave) * f.step
		r.step *= 1 + (length-math.Round(length))/float64(end-max(leave, rejoin))
		clip.Seam = convert(r, end-leave)
	}
	clip.Outro, clip.LoopStart = int64(len(clip.Samples))-leave, rejoin
}
