package decode

import (
	"math"

	"github.com/isotick/isotick/engine/internal/mix"
)

const (
	// filterReach is how many samples on each side go into a new one, at the lower of the two rates.
	filterReach = 40
	// cutoff is where the filter halves a tone, as a share of half the lower rate. It is
	// flat up to 0.86, which is 19 kHz at 44.1, and takes off over 70 dB from 1 up.
	cutoff = 0.93
	// phases is the number of positions between two samples for which weights are kept.
	phases = 128
)

// A filter converts a rate to the mixer's.
// beep's resampler interpolates with no filter, which adds tones that can be heard.
type filter struct {
	step  float64 // the source's samples for each of the mixer's
	reach int64   // in the source's samples; 0 if the rates are the same
	sinc  mix.Sinc
}

func newFilter(rate int) *filter {
	f := &filter{step: float64(rate) / mix.Rate}
	if rate != mix.Rate {
		f.reach = 2 * int64(math.Ceil(filterReach/2*max(f.step, 1)))
		f.sinc = mix.NewSinc(int(f.reach), phases, cutoff/max(f.step, 1))
	}
	return f
}

// between returns the value a fraction of the way from in[f.reach] to the sample after it.
func (f *filter) between(in []mix.Sample, fraction float64) mix.Sample {
	if f.reach == 0 {
		return in[0]
	}
	phase := int(fraction * phases)
	before, after, share := f.sinc.At(in[1:], phase), f.sinc.At(in[1:], phase+1), float32(fraction*phases-float64(phase))
	return mix.Sample{before[0] + (after[0]-before[0])*share, before[1] + (after[1]-before[1])*share}
}

// before returns how many converted samples depend on nothing from one of the source's on.
func (f *filter) before(sample int64) int64 { return int64(float64(max(sample-f.reach, 0)) / f.step) }
