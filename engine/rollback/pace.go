package rollback

import (
	"math"
	"time"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/rollback/internal/peers"
	"github.com/isotick/isotick/timing"
)

const (
	// speedUnits is the denominator of the speed that keeps peers level.
	speedUnits = 10_000
	// maxCatchUp bounds a frame's extra steps, so that packets go on being answered.
	maxCatchUp = 30
)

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

// catchUp runs extra steps, unheard, while this peer is behind the present.
func (m *match) catchUp() {
	steps, _ := m.group.CatchingUp()
	if steps == 0 || !m.mayStep() {
		return
	}
	steps = min(steps, maxCatchUp)
	m.run.Rerun(nil, listen.Seek, func() bool {
		m.goOn(listen.Skipped)
		steps--
		return steps > 0 && m.mayStep()
	})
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

	_, catchingUp := m.group.CatchingUp()
	s.status = Status{
		Phase: Playing, Player: m.group.Local + 1, CatchingUp: catchingUp, Alone: m.group.Alone,
		Tick: m.tick, Confirmed: m.confirmed, Hash: s.status.Hash,
		RoundTrip: link.RoundTrip, Rollback: m.repeated, Waiting: m.waiting,
	}
	if s.watching {
		s.status.Phase, s.status.Player = Watching, 0
	}
	for player := m.terms.Players; player > 0; player-- {
		s.status.Present[player-1] = !m.step(m.tick).input.Players[player-1].Absent
		if m.group.Silent(player - 1) {
			s.status.Silent = player
		}
	}
}
