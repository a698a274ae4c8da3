package engine

import (
	"time"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/schedule"
	"github.com/isotick/isotick/timing"
)

// deliver gives the step that is about to run the messages that wait, and its share
// of the frame's events.
func (in *inputs) deliver(s *schedule.Schedule, rate timing.Rate) {
	in.mail.deliver(&in.gate.Step)
	turn := gate.Turn{StepsLeft: s.StepsLeft(), Speed: 1}
	if s.Timed() {
		turn.Shown, turn.Speed = in.gate.SincePoll(s.StepTime()), s.Speed().Float()
	} else {
		// With no clock, the steps lead up to the poll, and each is seen as it ends.
		turn.Shown = -time.Duration(turn.StepsLeft) * rate.Period()
		in.gate.SetSpan(rate.Period() - turn.Shown)
	}
	in.gate.Deliver(turn)
}
