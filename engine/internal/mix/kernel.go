package mix

// These are the inner loops. A library's resampler converts each file's rate
// once, but would be far too slow to set the pitch of every voice.

const (
	// A sample between two others is made from four: one before them, and one after.
	taps, tapsBefore = 4, 1
	phaseBits        = 10
)

// gains are those of a block's first sample, and their change in each sample.
type gains struct{ first, slope Sample }

func newGains(from, to Sample, samples int) gains {
	each := 1 / float32(samples)
	return gains{from, Sample{(to[0] - from[0]) * each, (to[1] - from[1]) * each}}
}

// add mixes in a clip that plays at its own pitch.
func add(out, in []Sample, g gains) {
	left, right, leftSlope, rightSlope := g.first[0], g.first[1], g.slope[0], g.slope[1]
	in = in[:len(out)]
	for i := range out {
		out[i][0] += in[i][0] * left
		out[i][1] += in[i][1] * right
		left += leftSlope
		right += rightSlope
	}
}

// A cubicTable has the weights of a Catmull-Rom spline, for each position
// between two samples.
type cubicTable [1 << phaseBits][taps]float32

func (t *cubicTable) fill() {
	for i := range t {
		x := float32(i) / float32(len(t))
		t[i] = [taps]float32{
			((2-x)*x - 1) * x / 2,
			((3*x-5)*x*x + 2) / 2,
			((4-3*x)*x + 1) * x / 2,
			(x - 1) * x * x / 2,
		}
	}
}

// add mixes in a clip at any pitch. The position at counts from in[tapsBefore].
func (t *cubicTable) add(out, in []Sample, at, step uint64, g gains) {
	left, right, leftSlope, rightSlope := g.first[0], g.first[1], g.slope[0], g.slope[1]
	for i := range out {
		first := at >> fractionBits
		s, w := (*[taps]Sample)(in[first:first+taps]), &t[uint32(at)>>(fractionBits-phaseBits)]
		out[i][0] += (s[0][0]*w[0] + s[1][0]*w[1] + (s[2][0]*w[2] + s[3][0]*w[3])) * left
		out[i][1] += (s[0][1]*w[0] + s[1][1]*w[1] + (s[2][1]*w[2] + s[3][1]*w[3])) * right
		left += leftSlope
		right += rightSlope
		at += step
	}
}
