// Package plug lets sound and online matches register with a run, from an ordinary
// system's hooks: sound as a listener, and a match as a source. A game cannot import
// it, so nothing here is a promise.
package plug

import (
	"time"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/runner"
	"github.com/isotick/isotick/timing"
)

// A Port is where one run takes listeners and sources.
type Port struct {
	_ struct{} `state:"resource"` // State refers to it, and never copies it.

	// These describe the run, and never change. Virtual is set if no real display shows it.
	Game     string
	Seed     uint64
	StepRate timing.Rate
	Virtual  bool
	Clock    listen.Clock
	Warn     func(error)

	// Sound is the run's one listener for sound, once a hook has used any.
	Sound listen.StepListener

	run      *runner.Runner
	timeline Timeline
	own      runner.Source // the run's own source: the player, or a replay
	borrower runner.Source // has taken the steps over from it, or is nil
}

// A Timeline is what a source needs of the schedule to keep time with other peers.
// Package schedule explains each method.
type Timeline interface {
	Timed() bool
	StepTime() timing.Reading
	NextStepTime() timing.Reading
	Lead() time.Duration
	Freeze(time.Duration)
	Thaw(time.Duration)
}

// Connect completes a port, and returns the handle by which hooks find it.
func (p *Port) Connect(run *runner.Runner, timeline Timeline) Handle {
	p.run, p.timeline = run, timeline
	return Handle{p}
}

// Listen adds a listener, for the rest of the run.
func (p *Port) Listen(l listen.StepListener) { p.run.Listen(l) }

// Call describes the hook that is running.
func (p *Port) Call() listen.Call { return p.run.Call() }

// ForSource returns what a source works with.
func (p *Port) ForSource() (*runner.Runner, Timeline) { return p.run, p.timeline }

// SetSource sets the run's own source.
func (p *Port) SetSource(s runner.Source) { p.own = s }

// Lend lets a source run the steps in place of the run's own, until Lend(nil).
func (p *Port) Lend(to runner.Source) { p.borrower = to }

// Source returns the source that runs the steps now.
func (p *Port) Source() runner.Source {
	if p.borrower != nil {
		return p.borrower
	}
	return p.own
}

// Policy returns that of the source which runs the steps now.
func (p *Port) Policy() runner.Policy { return p.Source().Policy() }

// A Handle is embedded in engine.Tick and engine.Update.
type Handle struct{ port *Port }

func (h Handle) portOfRun() *Port { return h.port }

// A Holder is an *engine.Tick or an *engine.Update.
type Holder interface{ portOfRun() *Port }

// Of returns the port of the run that a hook was called by.
func Of(h Holder) *Port { return h.portOfRun() }
