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

// A filter converts a rate to the mixer's. It is a sinc under a Blackman window.
// beep's resampler interpolates with no filter, which adds tones that can be heard.
type filter struct {
	step    float64 // the source's samples for each of the mixer's
	reach   int64   // in the source's samples; 0 if the rates are the same
	weights [phases + 1][]float32
}

func newFilter(rate int) *filter {
	f := &filter{step: float64(rate) / mix.Rate}
	if rate == mix.Rate {
		return f
	}
	f.reach = int64(math.Ceil(filterReach * max(f.step, 1)))
	band := cutoff / max(f.step, 1)
	for phase := range f.weights {
		f.weights[phase] = make([]float32, 2*f.reach)
		for tap := range 2 * f.reach {
			x := math.Pi * (float64(tap+1-f.reach) - float64(phase)/phases)
			sinc, c := band, math.Cos(x/float64(f.reach))
			if x != 0 {
				sinc = math.Sin(band*x) / x
			}
			f.weights[phase][tap] = float32(sinc * (0.34 + 0.5*c + 0.16*c*c))
		}
	}
	return f
}

// between returns the value a fraction of the way from in[f.reach] to the sample after it.
func (f *filter) between(in []mix.Sample, fraction float64) mix.Sample {
	if f.reach == 0 {
		return in[0]
	}
	phase := int(fraction * phases)
	share, before := float32(fraction*phases-float64(phase)), f.weights[phase]
	after, in := f.weights[phase+1][:len(before)], in[1:][:len(before)]
	var left, right float32
	for tap, weight := range before {
		weight += (after[tap] - weight) * share
		left, right = left+in[tap][0]*weight, right+in[tap][1]*weight
	}
	return mix.Sample{left, right}
}

// before returns how many converted samples depend on nothing from one of the source's on.
func (f *filter) before(sample int64) int64 { return int64(float64(max(sample-f.reach, 0)) / f.step) }
