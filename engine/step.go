package engine

import (
	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/internal/plug"
	"github.com/isotick/isotick/engine/internal/schedule"
	"github.com/isotick/isotick/engine/internal/sim"
)

// steps gives the simulation its input, from the gate or from a recording, and
// records and checks what comes of it.
type steps struct {
	sim     *sim.Sim
	inside  *plug.Run
	gate    *gate.Gate
	mail    *mailbox
	caller  *caller
	outcome *outcome

	playback  *playback  // nil unless replaying
	recording *recording // nil unless recording

	syncTest  *syncTest // nil unless asked for
	keyframes keyframes
	workers   workers
	saves     saves

	input gate.Input
	load  schedule.Load // of the steps since takeLoad
}

// next runs the next step, and reports whether there was one to run. The first
// call starts the first scene, which is recorded and checked as tick 0.
func (s *steps) next() bool {
	s.mail.deliver(&s.gate.Step)
	if driver := s.inside.Driver; driver != nil {
		s.syncTest.restart()
		return driver.Step(&s.gate.Step)
	}
	s.syncTest.beforeStep()
	if s.outcome.failed() {
		return false
	}
	ran := s.runOnce(plug.Played)
	if ran && !s.outcome.failed() {
		s.syncTest.afterStep(&s.input)
	}
	return ran
}

// runOnce takes the next input and runs its step, which it records and checks. It
// reports whether there was an input.
func (s *steps) runOnce(pass plug.Pass) bool {
	if s.playback == nil {
		s.gate.Step.Take(&s.input)
		s.input.Ended = s.workers.collect(s.input.Ended)
	} else if read := s.playback.read(&s.input); !read {
		return false
	}
	// The input is recorded first, so that a step which crashes can be replayed.
	s.recording.input(&s.input)
	if ok := s.Run(&s.input, pass); !ok {
		return true
	}
	if s.hashesEveryStep() {
		s.recording.hashes(s.sim.Hash())
	}
	if s.playback != nil && !s.outcome.failed() {
		s.playback.check()
		s.takeKeyframe()
	}
	if s.sim.Quitting() {
		s.outcome.end()
	}
	return true
}

func (s *steps) hashesEveryStep() bool { return s.recording != nil || s.playback != nil }

// Run runs one step, and reports whether it ran without failing.
func (s *steps) Run(in *gate.Input, pass plug.Pass) bool {
	s.inside.Pass, s.caller.loading = pass, 0
	s.awaitJobs(in.Ended)
	newScene := s.sim.Step(in)
	s.load.Took += s.caller.loading
	s.saves.afterStep(s.sim, &s.workers, s.outcome.failed())
	// In a match, presses may have gathered for a later step, and steps see no repeats.
	if newScene && pass == plug.Played && in.Match == nil {
		s.load.NewScene = true
		s.gate.Frame.MuteRepeats()
		s.gate.Step.MuteRepeats()
	}
	for _, listener := range s.inside.AfterStep {
		listener()
	}
	return !s.outcome.failed()
}

// Record adds a step that a driver has run to the recording.
func (s *steps) Record(in *gate.Input, after sim.Hashes) {
	s.recording.input(in)
	s.recording.hashes(after)
}

// RecordFailed adds a driver's last step, which has failed, to the recording.
func (s *steps) RecordFailed(in *gate.Input) { s.recording.input(in) }

// End ends the run for a driver.
func (s *steps) End(err error) {
	s.outcome.end()
	s.outcome.fail(err)
}

// takeLoad returns what has been loaded since the last call.
func (s *steps) takeLoad() schedule.Load {
	load := s.load
	s.load = schedule.Load{}
	return load
}
