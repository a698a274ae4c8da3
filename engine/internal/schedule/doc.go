// Package schedule owns real time. It gives a plan for each frame, hands out the
// frame's steps, and presents it. Pause, speed, loading, overload and every sleep
// are decided here. It knows nothing of systems, scenes or input.
//
// A frame calls, in this order: [Schedule.Begin], [Schedule.Polled],
// [Schedule.NextStep] and [Schedule.StepDone] for each step, [Schedule.Drawn] and [Schedule.Present].
//
// The [timing.Pacer] finds the refreshes, checks the system's reports, keeps the books and
// turns time into steps. It looks back, and proposes for each frame the time that the last one
// took. The schedule may instead aim a frame, at the instant at which it expects it to appear.
// It sleeps to make that true only if the game has asked for that, or nothing else waits.
//
//	instant.go   decides which instant a frame shows:
//	forecast.go    with reports, when the loop does not sleep
//	aim.go         when it does, and for how long
//	trap.go        when owed steps hold the frame rate down
//	present.go   swaps a frame, and measures it for costs.go
//	display.go   follows frames to the screen, with reports.go, deadline.go, and sight.go where there are no reports
//	vsync.go     finds out whether anything waits for the display
//	steps.go     hands out the steps of timeline.go, and drops what cannot be afforded
//	mapping.go   when each step is seen, for sound, input and rollback
package schedule
