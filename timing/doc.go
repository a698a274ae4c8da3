// Package timing turns timestamps into fixed steps and an interpolation
// fraction, with no jitter and no drift. It never reads a clock and imports
// only the standard library, so any loop can use it.
//
// A [Pacer] does the whole job: call [Pacer.Frame] once a frame, right after
// the swap returns, run [Frame.Steps] steps and draw at [Frame.Alpha]. It
// measures the display's true refresh period and issues whole multiples of it,
// because a frame is on screen for a whole number of refreshes whatever the
// CPU clock says. Where frames follow no such grid it passes time through,
// lightly filtered. Either way its books balance to the nanosecond:
//
//	Elapsed = Issued + Owed + Dropped
//
// Where the system reports when frames were shown, [Pacer.Presented] takes those
// reports, and the pacer counts refreshes by them instead of by the clock.
//
// [Pacer.Measure], [Pacer.Issue] and [Pacer.Play] are the parts of Frame, for a loop
// that chooses a frame's time by itself.
//
// The exact arithmetic underneath is public too. A [Resampler] converts the
// ticks of any counter to events at any rational [Rate], and a [Stopwatch]
// turns counter readings into time that a caller can withdraw.
//
// The quantizer estimates in floating point, so two kinds of CPU may split the
// same readings into slightly different deltas. To replay a run, record its
// steps, not its timestamps.
//
// Pacers, resamplers and stopwatches are not safe for concurrent use.
package timing
