package render

import "math"

// Angle is an angle in radians. On the screen, where y points down, a positive
// angle turns clockwise.
type Angle float32

// Degree is the unit for writing angles in degrees, as in 90 * render.Degree.
const Degree Angle = math.Pi / 180

const fullTurn = 2 * math.Pi

// shortest returns the same direction, within half a turn of zero.
func (a Angle) shortest() Angle {
	if a >= -math.Pi && a <= math.Pi {
		return a
	}
	return a.reduced()
}

func (a Angle) reduced() Angle {
	return Angle(float64(a) - fullTurn*math.RoundToEven(float64(a)/fullTurn))
}

// sincos is right to the precision of a float32, with no branch to mispredict:
// math.Sincos would cost more than all the rest of a sprite.
func (a Angle) sincos() (sin, cos float32) {
	// Adding 1.5×2⁵² rounds to a whole number of half turns, and leaves that
	// number's parity in the lowest bit.
	const round = 3 << 51
	halves := float64(float64(a)*(1/math.Pi)) + round
	sign := uint32(math.Float64bits(halves)) << 31
	x := float32(float64(a) - (halves-round)*math.Pi)
	x2 := x * x
	x4 := x2 * x2
	sin = x * ((1 - x2*(1.0/6)) + x4*((1.0/120-x2*(1.0/5040))+x4*(1.0/362880-x2*(1.0/39916800))))
	cos = (1 - x2*0.5) + x4*((1.0/24-x2*(1.0/720))+x4*((1.0/40320-x2*(1.0/3628800))+x4*(1.0/479001600)))
	return math.Float32frombits(math.Float32bits(sin) ^ sign), math.Float32frombits(math.Float32bits(cos) ^ sign)
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
