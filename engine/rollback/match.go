package rollback

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/engine/internal/runner"
	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/engine/rollback/internal/peers"
	"github.com/isotick/isotick/timing"
)

// A match runs the steps while peers play together. It is a [runner.Source].
// Its ticks count from the host's first step, which is tick 0.
type match struct {
	session  *Session
	run      *runner.Runner
	timeline plug.Timeline
	link     runner.Link
	group    *peers.Group
	terms    *gate.Match
	window   timing.Tick
	local    localInput

	// steps has the steps from the last confirmed one on, as a ring.
	steps []step
	begun bool // the step that starts its scenes has run
	// tick is the last step that has run, and confirmed the last that is final.
	// furthest is more than tick only if a rollback has ended the match sooner.
	tick, confirmed, furthest timing.Tick
	// unrecorded is the first step that the recording does not have.
	unrecorded timing.Tick

	// firstNames are those of the systems that the match began with.
	firstNames map[string]bool
	// packing is set while another goroutine makes the state for late guests. It delivers
	// the call that gives that to the group.
	packing chan func()

	// What the frame in progress has done.
	repeated int
	waiting  bool
	// deepestAt is when the rollback that the overlay shows was made.
	deepestAt time.Duration
}

// A step is one tick, as it was last run.
type step struct {
	// before is the state that it started from. It is taken only if some of the
	// input is predicted, since no other step is ever gone back to.
	before *runner.Mark
	// saved is set if another goroutine may be reading that mark, to save it.
	saved  bool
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

// startFrom makes m a new match, which has yet to run its first step.
func (m *match) startFrom(s *Session, start *peers.Start) {
	s.matches++
	terms := s.group.Terms
	*m = match{
		session: s, run: s.run, timeline: s.timeline, group: s.group,
		terms:  gate.Match{Number: s.matches, Players: terms.Players, Seed: terms.Seed, Names: s.names, State: start.State}.Bind(),
		window: timing.Tick(s.options.Window),
		local:  localInput{last: gate.Player{Absent: !s.group.Seated()}},
		steps:  make([]step, s.options.Window+1),
		tick:   start.Tick, confirmed: start.Tick, furthest: start.Tick, unrecorded: start.Tick,
		link: runner.Link{CommitPredicted: m.commitPredicted}, firstNames: map[string]bool{},
	}
	for i := range m.steps {
		m.steps[i].input = gate.Input{Size: terms.Size, Match: m.terms, Players: make([]gate.Player, terms.Players)}
	}
	for n := s.inputDelay(); n > 0 && m.group.Seated(); n-- {
		m.group.Add(&gate.Player{})
	}
}

func (m *match) step(tick timing.Tick) *step { return &m.steps[tick%timing.Tick(len(m.steps))] }

// systems yields those of the match's own scenes.
func (m *match) systems(yield func(*sim.Member) bool) {
	for _, scene := range m.run.MatchScenes() {
		for _, member := range scene.Members() {
			if !yield(member) {
				return
			}
		}
	}
}

// Policy keeps one player from pausing the match, and sets its speed, unless there is no other.
func (m *match) Policy() runner.Policy {
	if m.group.Alone && m.tick < m.unrecorded {
		return runner.Policy{}
	}
	return runner.Policy{Link: &m.link}
}

// BeginFrame acts on the input that has arrived since the last frame.
func (m *match) BeginFrame(bool) {
	if start := m.group.TakeStart(); start != nil { // This guest was dropped, and is back.
		m.takeBack()
		m.startFrom(m.session, start)
	}
	m.repeated, m.waiting = 0, false
	if !m.begun {
		m.link.Hash = m.run.TotalHash()
	}
	if from, wrong := m.firstMispredicted(); wrong && !m.rollBack(from) {
		return
	}
	m.confirm()
	switch {
	case m.group.Outcome != nil:
		m.session.end()
	case m.begun:
		m.group.Grace = m.grace()
		m.serveState()
		m.catchUp()
	}
}

func (m *match) firstMispredicted() (tick timing.Tick, found bool) {
	for tick = m.confirmed + 1; tick <= m.tick; tick++ {
		used := m.step(tick).input.Players
		for player := range used {
			if tick <= m.group.Known(player) && used[player] != *m.group.Input(player, tick) {
				return tick, true
			}
		}
	}
	return 0, false
}

// rollBack runs the steps again from a tick on, and reports whether none failed.
func (m *match) rollBack(from timing.Tick) bool {
	m.session.rollbacks++
	last := m.tick
	m.tick = from - 1
	var newFreeze time.Duration // how much longer the steps freeze the game than they did before
	ok := m.run.Rerun(m.step(from).before, listen.Rollback, func() bool {
		s := m.step(m.tick + 1)
		newFreeze -= s.freeze
		m.advance(listen.Repeated, m.tick+1 != from)
		newFreeze += s.freeze
		m.repeated++
		return m.tick < last && !m.run.MatchOver()
	})
	// The other peers have stood still for a hit-stop that this one did not foresee,
	// or have gone on through one that it only predicted.
	m.timeline.Freeze(newFreeze)
	m.timeline.Thaw(-newFreeze)
	return ok
}

// Step runs the step that is due, unless that would predict too far.
func (m *match) Step(local *gate.View) bool {
	if !m.begun {
		m.begin()
		return true
	}
	if m.run.MatchOver() {
		return false
	}
	m.giveInput(local)
	m.waiting = !m.mayStep()
	if !m.waiting {
		m.goOn(listen.Played)
	}
	return !m.waiting
}

// goOn runs the next tick, and confirms what it can.
func (m *match) goOn(pass listen.Pass) {
	if m.tick < m.furthest {
		pass = listen.Repeated
	}
	if ok := m.advance(pass, true); ok {
		m.confirm()
	}
}

// mayStep reports whether enough input is known for the next step. This player's own
// is never predicted, so giving it cannot prove an earlier step wrong.
func (m *match) mayStep() bool {
	g := m.group
	return !m.run.MatchOver() && m.tick < min(g.AllKnown()+m.window, g.Known(g.Local))
}

var errUnchecked = errors.New("nothing in this match is checked for a desync, since none of its systems has a State or Hash hook")

// begin runs the step that starts the match's scenes, afresh or from a state.
func (m *match) begin() {
	m.begun = true
	if ok := m.runTick(listen.Played); !ok {
		return
	}
	m.record(m.tick)
	for member := range m.systems {
		m.firstNames[member.Name] = true
	}
	if err := m.run.MatchError(); err != nil {
		m.session.failToLoad(err)
	} else if s := m.step(m.tick); s.shared == len(s.hashes.Sums) {
		m.session.port.Warn(errUnchecked)
	}
	if m.tick == 0 {
		m.awaitStart()
	}
	m.confirm()
}

// advance moves on to the next tick, runs it, and reports whether the run has not
// failed. The mark before the tick can be spared only right after going back to it.
func (m *match) advance(pass listen.Pass, mark bool) bool {
	tick, s := m.tick+1, m.step(m.tick+1)
	err := m.missingState()
	if err == nil && mark && tick > m.group.AllKnown() {
		if s.before == nil || s.saved {
			s.before, s.saved = new(runner.Mark), false
		}
		err = m.run.Mark(s.before)
	}
	if err != nil {
		m.run.Fail(fmt.Errorf("tick %d of the match cannot be rolled back: %w", tick, err))
		return false
	}
	m.tick, m.furthest = tick, max(m.furthest, tick)
	return m.runTick(pass)
}

// runTick runs the present tick, keeps what came of it, and reports whether it ran without
// failing. A player whose true input is not here is predicted to go on holding what it last held.
func (m *match) runTick(pass listen.Pass) bool {
	game, s := m.run, m.step(m.tick)
	for player := range s.input.Players {
		in, known := &s.input.Players[player], m.group.Known(player)
		if *in = *m.group.Input(player, min(m.tick, known)); m.tick > known {
			in.Settle()
		}
	}
	if !game.Step(&s.input, pass) {
		return false
	}
	if s.hashedInPart = m.tick > m.group.AllKnown(); s.hashedInPart {
		game.HashInPart(&s.hashes)
	} else {
		s.hashes.Set(game.Hash())
	}
	s.shared = len(s.hashes.Sums)
	for member := range m.systems {
		if game.HasHash(member) {
			s.shared--
		}
	}
	source := game.RandomState()
	s.random, s.freeze = source.Uint64(), game.Freeze()
	return true
}

// missingState returns an error if this peer predicts, and a system's steps could not
// be undone. The scenes below the match do not step, and so need no hooks.
func (m *match) missingState() (err error) {
	check := func(member *sim.Member) bool {
		if member.HidesState && m.window > 0 {
			err = fmt.Errorf("system %q has a Step hook and no State hook: give it one, even if it keeps nothing, or play with a Window of 0", member.Name)
		}
		return err == nil
	}
	m.systems(check)
	slices.Values(m.run.Global().Members())(check)
	return err
}

// confirm makes final the steps that ran on true input.
func (m *match) confirm() {
	for m.confirmed < min(m.tick, m.group.AllKnown()) {
		m.confirmed++
		m.record(m.confirmed)
	}
	if m.begun && m.confirmed == m.tick && m.run.MatchOver() {
		m.group.Finish()
	}
}

// recordStep completes the hashes of a step, and gives it to the recording.
func (m *match) recordStep(tick timing.Tick) {
	s := m.step(tick)
	switch {
	case !s.hashedInPart:
	case tick == m.tick:
		s.hashes.Set(m.run.Hash())
	default: // The step after a predicted one was predicted too, and so has a snapshot.
		m.run.FinishHash(&s.hashes, m.step(tick+1).before)
	}
	m.run.Commit(&s.input)
	m.run.CommitHashes(s.hashes)
	m.unrecorded = tick + 1
}

// record gives a confirmed step to the recording, and its hashes to the peers.
func (m *match) record(tick timing.Tick) {
	m.recordStep(tick)
	s := m.step(tick)
	shared := sim.Hashes{Names: s.hashes.Names[s.shared:], Sums: s.hashes.Sums[s.shared:]}
	m.group.Confirm(shared, s.random)
	m.session.status.Confirmed, m.session.status.Hash, m.link.Hash = tick, shared.Total(), s.hashes.Total()
}

// commitPredicted is [runner.Link.CommitPredicted]. The last step gets no hashes, since
// the crash may have been within it.
func (m *match) commitPredicted() {
	for m.unrecorded < m.tick {
		m.recordStep(m.unrecorded)
	}
	if m.begun && m.unrecorded == m.tick {
		m.run.Commit(&m.step(m.tick).input)
		m.unrecorded++
	}
}

// takeBack undoes the steps that will now never be confirmed.
func (m *match) takeBack() {
	if m.tick > m.confirmed {
		m.tick = m.confirmed
		m.run.Rerun(m.step(m.confirmed+1).before, listen.Rollback, nil)
	}
}

// end leaves the game at the last confirmed step. If that has quit, it ends the run,
// with the match's error.
func (m *match) end(failure error) {
	m.takeBack()
	if m.run.Quitting() {
		m.run.End()
		m.run.Fail(failure)
	}
}
