package engine

import (
	"errors"

	"github.com/isotick/isotick/engine/internal/sim"
)

// outcome is whether a run has ended, and with what error.
type outcome struct {
	sim    *sim.Sim // to halt on an error; nil until the run is set up
	ended  bool
	closed bool
	err    error
}

// end ends the run before any further step.
func (o *outcome) end() { o.ended = true }

// fail ends the run with err, unless that is nil.
func (o *outcome) fail(err error) {
	if err == nil {
		return
	}
	if o.err != nil {
		err = errors.Join(o.err, err)
	}
	o.err, o.ended = err, true
	if o.sim != nil {
		o.sim.Halt()
	}
}

func (o *outcome) failed() bool { return o.err != nil }
