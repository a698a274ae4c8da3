package rollback

import (
	"math"
	"time"

	"github.com/isotick/isotick/engine/rollback/internal/peers"
	"github.com/isotick/isotick/timing"
)

// speedUnits is the denominator of the speed that keeps peers level.
const speedUnits = 10_000

// dueAt returns when, on the session's clock, a step with a time from the schedule
// takes its input. Peers are kept level by that, and not by when it is seen,
// which depends on each one's display.
func (m *match) dueAt(stepTime timing.Reading) time.Duration {
	now := m.session.now()
	return now + m.session.port.Clock.Counter().Duration(m.session.reading, stepTime) - m.timeline.Lead()
}

// awaitStart is called after tick 0, which runs a little before the countdown
// ends. It holds tick 1 back by the rest, so the peers start level, wherever
// their frames fall.
func (m *match) awaitStart() {
	m.timeline.Freeze(min(m.group.Countdown(m.dueAt(m.timeline.StepTime())), time.Second))
}

// afterSteps tells the group where the game has got to, and the loop how fast to go.
func (m *match) afterSteps() {
	s, link := m.session, &m.link
	now, rate := s.now(), s.port.StepRate.Float()*m.run.Speed().Float()
	held := m.waiting || m.run.MatchOver()
	var untilNext float64
	if !held {
		untilNext = min(max((m.dueAt(m.timeline.NextStepTime())-now).Seconds()*rate, -peers.MaxAhead), peers.MaxAhead)
	}
	m.group.Locate(now, float64(m.tick+1)-untilNext, rate, held)

	link.Speed = timing.Speed{Num: int64(math.Round(m.group.Speed() * speedUnits)), Den: speedUnits}
	link.RoundTrip, link.Predicted, link.Waiting = m.group.RoundTrip(), int(m.tick-m.confirmed), m.waiting
	if m.repeated >= link.Rollback || s.elapsed-m.deepestAt > time.Second {
		link.Rollback, m.deepestAt = m.repeated, s.elapsed
	}

	s.status = Status{
		Phase: Playing, Player: m.group.Local + 1, Tick: m.tick, Confirmed: m.confirmed, Hash: s.status.Hash,
		RoundTrip: link.RoundTrip, Rollback: m.repeated, Waiting: m.waiting,
	}
	for player := m.terms.Players; player > 0; player-- {
		if m.group.Silent(player - 1) {
			s.status.Silent = player
		}
	}
}
