package decode

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/gopxl/beep/v2"

	"github.com/isotick/isotick/engine/internal/mix"
)

const (
	minRate, maxRate = 4000, 384000
	// maxMinutes bounds a sound that is held whole, which takes 23 MB a minute.
	maxMinutes = 10
	// headLength is how much of a streamed sound is kept ready: a quarter of a second.
	headLength = mix.Rate / 4
	// quality is the number of samples on each side that beep makes a new one from.
	quality = 4
	// maxLevel is well above what a float file with too hot a mix reaches.
	maxLevel = 1000
)

var errNoSamples = errors.New("it has no samples")

// Whole decodes all of a sound.
func Whole(name string, open Opener) (*mix.Clip, error) {
	samples, ended, err := beginning(open, maxMinutes*60*mix.Rate)
	if err == nil && !ended {
		err = fmt.Errorf("it is longer than %d minutes: stream it", maxMinutes)
	}
	if err != nil {
		return nil, named(name, err)
	}
	return &mix.Clip{Name: name, Samples: samples}, nil
}

// Streamed decodes the beginning of a sound, and leaves the rest until it plays.
func Streamed(name string, open Opener) (*mix.Clip, error) {
	samples, ended, err := beginning(open, headLength)
	if err != nil {
		return nil, named(name, err)
	}
	clip := &mix.Clip{Name: name, Samples: samples}
	if !ended {
		clip.Open = func(from int64, loop bool) (mix.Reader, error) { return newReader(open, from, loop) }
	}
	return clip, nil
}

func named(name string, err error) error { return fmt.Errorf("sound %q: %w", name, err) }

// beginning decodes a sound until it ends, or has more samples than the limit.
func beginning(open Opener, limit int) (samples []mix.Sample, ended bool, err error) {
	r, err := newReader(open, 0, false)
	if err != nil {
		return nil, false, err
	}
	var chunk [1024]mix.Sample
	for !ended && len(samples) <= limit && err == nil {
		var n int
		n, err = r.Read(chunk[:])
		samples, ended = append(samples, chunk[:n]...), n < len(chunk)
	}
	if err == nil && len(samples) == 0 {
		err = errNoSamples
	}
	return slices.Clip(samples), ended, errors.Join(err, r.Close())
}

// A looper is a source at its own rate, which starts again at its end if it
// loops. Otherwise it goes on with silence, which a resampler can read into.
type looper struct {
	open   Opener
	loop   bool
	source Source // nil once it has ended
	given  int64  // samples, without that silence
	length int64  // of one pass, or 0 until one has ended
	inPass int64
	err    error
}

func (l *looper) Stream(samples [][2]float64) (int, bool) {
	rest := samples
	for len(rest) > 0 && l.source != nil {
		n, ok := l.source.Stream(rest)
		for _, s := range rest[:n] {
			// The comparison is written so that NaN fails it.
			if sane := math.Abs(s[0])+math.Abs(s[1]) <= 2*maxLevel; !sane {
				l.err = fmt.Errorf("it has the sample %g, where values should be from -1 to 1", s)
				n, ok = 0, false
				break
			}
		}
		rest, l.given, l.inPass = rest[n:], l.given+int64(n), l.inPass+int64(n)
		if !ok || n == 0 {
			l.endPass()
		}
	}
	clear(rest)
	return len(samples), true
}

func (l *looper) endPass() {
	l.err = errors.Join(l.err, l.source.Err(), l.Close())
	l.length, l.inPass = l.inPass, 0
	if l.loop && l.err == nil && l.length > 0 {
		source, _, err := l.open()
		if l.err = err; err == nil {
			l.source = source
		}
	}
}

func (l *looper) Err() error { return l.err }

func (l *looper) Close() error {
	closer, ok := l.source.(io.Closer)
	l.source = nil
	if ok {
		return closer.Close()
	}
	return nil
}

// A reader is a source at the mixer's rate.
type reader struct {
	looper
	rate      int64
	converted Source
	at        int64 // the next sample, at the mixer's rate
	buffer    [512][2]float64
}

func newReader(open Opener, from int64, loop bool) (mix.Reader, error) {
	source, rate, err := open()
	if err != nil {
		return nil, err
	}
	r := &reader{looper: looper{open: open, loop: loop, source: source}, rate: int64(rate)}
	if rate < minRate || rate > maxRate {
		return nil, errors.Join(fmt.Errorf("its sample rate is %d Hz: want %d to %d", rate, minRate, maxRate), r.Close())
	}
	r.converted = &r.looper
	if rate != mix.Rate {
		r.converted = beep.Resample(quality, beep.SampleRate(rate), mix.Rate, &r.looper)
	}
	r.skipTo(from)
	return r, nil
}

// skipTo passes over whole seconds without converting them, and whole loops
// without decoding them. It converts the last second or so, to land exactly.
func (r *reader) skipTo(from int64) {
	seconds := max(from/mix.Rate-1, 0)
	for goal := seconds * r.rate; r.given < goal && r.source != nil; {
		r.Stream(r.buffer[:min(goal-r.given, int64(len(r.buffer)))])
		if r.length > 0 {
			r.given += (goal - r.given) / r.length * r.length
		}
	}
	for r.at = seconds * mix.Rate; r.at < from; {
		r.next(from - r.at)
	}
}

// next returns up to n samples, which are silent after the end.
func (r *reader) next(n int64) [][2]float64 {
	chunk := r.buffer[:min(n, int64(len(r.buffer)))]
	r.converted.Stream(chunk)
	r.at += int64(len(chunk))
	return chunk
}

func (r *reader) Read(out []mix.Sample) (n int, err error) {
	start := r.at
	for n < len(out) {
		for _, s := range r.next(int64(len(out) - n)) {
			out[n] = mix.Sample{float32(s[0]), float32(s[1])}
			n++
		}
	}
	if r.source != nil {
		return n, nil
	}
	if end := (r.given*mix.Rate + r.rate/2) / r.rate; end < r.at {
		return int(max(end-start, 0)), r.err
	}
	return n, r.err
}
