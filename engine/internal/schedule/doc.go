// Package schedule owns real time. It gives a plan for each frame, hands out the
// frame's steps, and presents it. Pause, speed, loading, overload and every sleep
// are decided here. It knows nothing of systems, scenes or input.
//
// A frame calls, in this order: [Schedule.Begin], [Schedule.Polled],
// [Schedule.NextStep] and [Schedule.StepDone] for each step, and [Schedule.Present].
//
// Each frame gets its time in one of two ways. An aimed frame picks the first
// refresh that it will make, shows that instant, and is kept from appearing
// sooner (aim.go). A following frame is given the time that the last one took,
// as in a plain loop but without the jitter (follow.go). Frames are aimed only
// while the display is understood well enough (policy.go).
//
// The grid is the evenly spaced instants at which the display refreshes. A frame is
// held if the loop sleeps before its swap, and runs free if the loop does not sleep
// in it at all. The loop is blind where the system does not report when frames appear.
//
//	display.go   the one model of the display, which has three sources:
//	reports.go     the system's reports of when frames were shown
//	blind.go       swaps that waited for a refresh
//	vsync.go       an experiment that finds out whether swaps wait at all
//	deadline.go  how long before a refresh a frame must be ready
//	costs.go     what the next frame will cost, with gpu.go
//	books.go     gives each frame its time, and accounts for the rest
//	present.go   holds and swaps a frame, with limiter.go for caps
//	timeline.go  turns the time that frames are given into steps
//	steps.go     hands those steps out, and drops what cannot be afforded
//	mapping.go   when each step is seen, for sound, input and rollback
//
// docs/pacing.md gives the policy as a whole.
package schedule
