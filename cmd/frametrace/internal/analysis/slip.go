package analysis

import "math"

// pursuitLag is the time that an eye takes to correct its aim, in ns.
const pursuitLag = 100e6

// An eye follows an object that moves at a steady speed. It moves at that speed
// too, and also closes its distance to the object as drawn, within about
// pursuitLag. Distances are in nanoseconds of the object's motion.
//
// Animation error sees only the instants at which frames appear, so an even 30 fps
// score as well as 60. The eye also sees the object stand still between them.
type eye struct {
	following bool
	lead      float64 // of the eye over the drawn object
	squares   float64 // the integral of the lead's square, over time
	time      float64
}

// watch takes in a frame that stayed on the screen for held, and whose successor
// moved game time on by moved.
func (e *eye) watch(held, moved float64) {
	if !e.following {
		e.following, e.lead = true, -held/2 // as it would be among even frames
	}
	// While the picture stands, lead(t) = pursuitLag - room·exp(-t/pursuitLag).
	room, x := pursuitLag-e.lead, held/pursuitLag
	e.squares += pursuitLag * (pursuitLag*held + 2*pursuitLag*room*math.Expm1(-x) - room*room*math.Expm1(-2*x)/2)
	e.time += held
	e.lead = pursuitLag - room*math.Exp(-x) - moved
}

// slip returns the root mean square of the lead.
func (e *eye) slip() float64 { return math.Sqrt(max(e.squares, 0) / max(e.time, 1)) }
