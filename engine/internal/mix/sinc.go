package mix

import "math"

// A Sinc is a filter that gives a sound's value between two samples: a sinc under a Blackman
// window. It has the weights of the samples around, for evenly spaced places from the one to the other.
// The weights come in fours, which is quicker.
type Sinc [][][4]float32

// NewSinc returns a filter that takes in an even number of samples on each side, and divides the way between
// two into so many phases. Band is where it halves a tone, as a share of the highest that there can be.
func NewSinc(reach, phases int, band float64) Sinc {
	s := make(Sinc, phases+1)
	for phase := range s {
		s[phase] = make([][4]float32, reach/2)
		var sum float32
		for tap := range 2 * reach {
			x := math.Pi * (float64(tap+1-reach) - float64(phase)/float64(phases))
			sinc, c := band, math.Cos(x/float64(reach))
			if x != 0 {
				sinc = math.Sin(band*x) / x
			}
			s[phase][tap/4][tap%4] = float32(sinc * (0.34 + 0.5*c + 0.16*c*c))
			sum += s[phase][tap/4][tap%4]
		}
		for tap := range 2 * reach {
			s[phase][tap/4][tap%4] /= sum // A steady level then stays just as it is.
		}
	}
	return s
}

// At returns the value at a phase of the way from in[reach-1] to the sample after it.
func (s Sinc) At(in []Sample, phase int) Sample {
	var left, right float32
	for i := range s[phase] {
		x, w := (*[4]Sample)(in[4*i:4*i+4]), &s[phase][i]
		left += x[0][0]*w[0] + x[1][0]*w[1] + (x[2][0]*w[2] + x[3][0]*w[3])
		right += x[0][1]*w[0] + x[1][1]*w[1] + (x[2][1]*w[2] + x[3][1]*w[3])
	}
	return Sample{left, right}
}
