package rollback

import (
	"fmt"
	"time"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/engine/rollback/internal/peers"
	"github.com/isotick/isotick/timing"
)

// A match runs the steps while peers play together. It is the run's plug.Driver.
// Its ticks count from its own first step, which is tick 0.
type match struct {
	session *Session
	run     *plug.Run
	group   *peers.Group
	terms   *gate.Match
	window  timing.Tick
	local   localInput

	// steps has the steps from the last confirmed one on, as a ring.
	steps []step
	begun bool // tick 0 has run
	// tick is the last step that has run, and confirmed the last that is final.
	// furthest is more than tick only if a rollback has ended the match sooner.
	tick, confirmed, furthest timing.Tick

	// What the frame in progress has done.
	repeated int
	waiting  bool
	// deepestAt is when the rollback that the overlay shows was made.
	deepestAt time.Duration

	names []string // working memory for confirm
	sums  []uint64
}

// A step is one tick, as it was last run.
type step struct {
	// before is the state that it started from. It is taken only if some of the
	// input is predicted, since no other step is ever gone back to.
	before sim.Snapshot
	input  gate.Input
	hashes sim.Hashes
	// hashedInPart is set if it was predicted. The rest waits until it is confirmed,
	// so that a rollback does not hash the same tick again and again.
	hashedInPart bool
	// shared is the first of the hashes that belongs to the match's own scenes.
	shared int
	random uint64 // stands for the state of the random source
	freeze time.Duration
}

func newMatch(s *Session) *match {
	terms := s.group.Terms
	m := &match{
		session: s, run: s.run, group: s.group,
		terms:  gate.NewMatch(s.matches, terms.Players, terms.Seed, s.names),
		window: timing.Tick(s.options.Window),
		local:  localInput{names: s.names, sample: s.options.Sample, delay: s.inputDelay()},
		steps:  make([]step, s.options.Window+1),
	}
	for i := range m.steps {
		m.steps[i].input = gate.Input{Size: terms.Size, Match: m.terms, Players: make([]gate.Player, terms.Players)}
	}
	for range m.local.delay {
		m.group.Add(&gate.Player{})
	}
	return m
}

func (m *match) step(tick timing.Tick) *step { return &m.steps[tick%timing.Tick(len(m.steps))] }

// known returns the last tick for which every player's true input is here.
func (m *match) known() timing.Tick {
	known := m.group.Known(0)
	for player := 1; player < m.terms.Players; player++ {
		known = min(known, m.group.Known(player))
	}
	return known
}

// bestInput sets in to a player's true input for a tick, or else to the
// prediction that the player goes on holding what it last held.
func (m *match) bestInput(player int, tick timing.Tick, in *gate.Player) {
	known := m.group.Known(player)
	*in = *m.group.Input(player, min(tick, known))
	if tick > known {
		in.Settle()
	}
}

// BeforeSteps acts on the input that has arrived since the last frame.
func (m *match) BeforeSteps() {
	m.repeated, m.waiting = 0, false
	if !m.begun {
		m.run.Link.Hash = m.run.Sim.Hash().Total()
	}
	for tick := m.confirmed + 1; tick <= m.tick; tick++ {
		if m.mispredicted(tick) {
			if ok := m.rollBack(tick); !ok {
				return
			}
			break
		}
	}
	m.confirm()
	if m.group.Outcome != nil {
		m.session.end()
	}
}

func (m *match) mispredicted(tick timing.Tick) bool {
	used := m.step(tick).input.Players
	for player := range used {
		if tick <= m.group.Known(player) && used[player] != *m.group.Input(player, tick) {
			return true
		}
	}
	return false
}

// rollBack runs the steps again from a tick on, and reports whether none failed.
func (m *match) rollBack(from timing.Tick) bool {
	m.session.rollbacks++
	last := m.tick
	if ok := m.restore(from); !ok {
		return false
	}
	var newFreeze time.Duration
	for m.tick < last && !m.run.Sim.MatchOver() {
		next := m.step(m.tick + 1)
		newFreeze -= next.freeze
		if ok := m.advance(m.tick+1 != from); !ok {
			return false
		}
		newFreeze += next.freeze
		m.repeated++
	}
	// The other peers have stood still for a hit-stop that this one did not foresee,
	// or have gone on through one that it only predicted.
	m.run.Schedule.Freeze(newFreeze)
	m.run.Schedule.Thaw(-newFreeze)
	return true
}

// restore goes back to the state before a predicted tick, and reports whether it could.
func (m *match) restore(before timing.Tick) bool {
	m.tick = before - 1
	return m.check(m.run.Sim.Restore(&m.step(before).before))
}

// check ends the run with err, unless that is nil, and reports whether it is.
func (m *match) check(err error) bool {
	if err != nil {
		m.run.Steps.End(fmt.Errorf("tick %d of the match cannot be rolled back: %w", m.tick+1, err))
	}
	return err == nil
}

// Step runs the step that is due, unless that would predict too far.
func (m *match) Step(local *gate.View) bool {
	if !m.begun {
		m.begin()
		return true
	}
	next := m.tick + 1
	if m.run.Sim.MatchOver() {
		return false
	}
	// The input for this step is taken once, however long the step has to wait.
	// What is pressed meanwhile gathers in the view, for the step after.
	if due := next + m.local.delay; m.group.Known(m.group.Local) < due && m.group.Fits(due) {
		m.group.Add(m.local.take(local, m.run.Warn))
	}
	m.waiting = next > min(m.known()+m.window, m.group.Known(m.group.Local))
	if !m.waiting && m.advance(true) {
		m.confirm()
	}
	return !m.waiting
}

// begin runs tick 0, which starts the match's scene.
func (m *match) begin() {
	m.begun = true
	if ok := m.runStep(m.step(0), plug.Played); !ok {
		return
	}
	m.record(0)
	m.awaitStart()
	m.confirm()
}

// advance runs the next tick on the best input, and reports whether it ran
// without failing. The snapshot can be spared only right after its restore.
func (m *match) advance(capture bool) bool {
	tick, s := m.tick+1, m.step(m.tick+1)
	err := m.missingState()
	if err == nil && capture && tick > m.known() {
		err = m.run.Sim.Capture(&s.before)
	}
	if ok := m.check(err); !ok {
		return false
	}
	for player := range s.input.Players {
		m.bestInput(player, tick, &s.input.Players[player])
	}
	pass := plug.Played
	if tick <= m.furthest {
		pass = plug.Repeated
	}
	m.tick, m.furthest = tick, max(m.furthest, tick)
	return m.runStep(s, pass)
}

// missingState returns an error if a system's steps could not be undone, and that
// matters: it is the match's own, or it has a hash, which a replay would check.
func (m *match) missingState() error {
	if m.window == 0 {
		return nil
	}
	hides := func(member *sim.Member) error {
		return fmt.Errorf("system %q has a Step hook and no State hook: give it one, even if it keeps nothing, or play with a Window of 0", member.Name)
	}
	for _, scene := range m.run.Sim.MatchScenes() {
		for _, member := range scene.Members() {
			if member.HidesState {
				return hides(member)
			}
		}
	}
	for _, member := range m.run.Sim.Global().Members() {
		if member.HidesState && member.Hashes {
			return hides(member)
		}
	}
	return nil
}

// runStep runs the step of the present tick, and notes what came of it.
func (m *match) runStep(s *step, pass plug.Pass) bool {
	game := m.run.Sim
	ok := false
	defer func() { // It is deferred for the sake of a step that panics.
		if !ok {
			m.recordFailure()
		}
	}()
	ok = m.run.Steps.Run(&s.input, pass)
	if !ok {
		return false
	}
	s.hashedInPart = m.tick > m.known()
	if s.hashedInPart {
		game.HashInPart(&s.hashes)
	} else {
		s.hashes.Set(game.Hash())
	}
	s.shared = len(s.hashes.Sums)
	for _, scene := range game.MatchScenes() {
		for _, member := range scene.Members() {
			if game.HasHash(member) {
				s.shared--
			}
		}
	}
	source := game.RandomState()
	s.random, s.freeze = source.Uint64(), game.Freeze()
	return true
}

// confirm makes final the steps that ran on true input.
func (m *match) confirm() {
	for m.confirmed < min(m.tick, m.known()) {
		m.confirmed++
		m.record(m.confirmed)
	}
	if m.begun && m.confirmed == m.tick && m.run.Sim.MatchOver() {
		m.group.Finish()
	}
}

// recordStep completes the hashes of a step, and gives it to the recording.
func (m *match) recordStep(tick timing.Tick) {
	s := m.step(tick)
	switch {
	case !s.hashedInPart:
	case tick == m.tick:
		s.hashes.Set(m.run.Sim.Hash())
	default: // The step after a predicted one was predicted too, and so has a snapshot.
		m.run.Sim.FinishHash(&s.hashes, &m.step(tick+1).before)
	}
	m.run.Steps.Record(&s.input, s.hashes)
}

// record gives a confirmed step to the recording, and its hashes to the peers.
func (m *match) record(tick timing.Tick) {
	m.recordStep(tick)
	s := m.step(tick)
	shared := sim.Hashes{Names: s.hashes.Names[s.shared:], Sums: s.hashes.Sums[s.shared:]}
	hash := shared.Total()
	m.names = append(append(m.names[:0], shared.Names...), "t.Rand")
	m.sums = append(append(m.sums[:0], shared.Sums...), s.random)
	m.group.Confirm(m.names, m.sums, sim.Mix(hash, s.random))
	m.session.status.Confirmed, m.session.status.Hash, m.run.Link.Hash = tick, hash, s.hashes.Total()
}

// recordFailure records the way to the present step, which has failed, so that a
// replay fails there too. That way may be by predicted input.
func (m *match) recordFailure() {
	for tick := m.confirmed + 1; tick < m.tick; tick++ {
		m.recordStep(tick)
	}
	m.run.Steps.RecordFailed(&m.step(m.tick).input)
}

// end takes back the steps that will now never be confirmed. If a confirmed step
// has quit, it ends the run, with the match's error.
func (m *match) end(failure error) {
	if m.tick > m.confirmed {
		m.restore(m.confirmed + 1)
	}
	m.run.Sim.Hash() // The loop takes the last hash for that of the present state.
	if m.run.Sim.Quitting() {
		m.run.Steps.End(failure)
	}
}
