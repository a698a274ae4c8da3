package rollback

import (
	"fmt"
	"time"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/rollback/internal/peers"
)

// Options are one peer's choices for a match. Peers need not choose alike. The
// zero value plays in lockstep; Options{Delay: 2, Window: 8} suits an action game.
type Options struct {
	// Players is how many the host waits for, itself included, from 2 to 4. Zero
	// means 2. A guest's is ignored.
	Players int
	// Window is how many ticks can run on predicted input, up to 60. Past that,
	// the game waits. A window of 0 is lockstep, and needs no State hooks.
	Window int
	// Delay is how many ticks this player's input is held back, up to 60. Each
	// takes one tick off the other peers' rollbacks. Lockstep cannot keep its
	// speed without a delay, so there 0 means as much as the link needs.
	Delay int
	// Timeout is how long a peer can be silent and still come back, and how long a
	// guest waits for the host to answer: from 1 s to 10 minutes. Zero means 10 s.
	Timeout time.Duration
	// Sample, if set, can replace this player's input, for a bot or for aiming
	// through a camera. Once a tick it is given each action and axis, with the
	// value that the controls give it, and returns the value to play. An action
	// whose value it changes is held from 0.5. It is per-frame code, and so may
	// read anything, but must not change what steps read.
	Sample func(name string, value float32) float32
}

const defaultTimeout = 10 * time.Second

func (o Options) validate() error {
	switch {
	case o.Players != 0 && (o.Players < 2 || o.Players > gate.MaxPlayers):
		return fmt.Errorf("rollback: Players is %d: it must be from 2 to %d", o.Players, gate.MaxPlayers)
	case o.Window < 0 || o.Window > peers.MaxAhead:
		return fmt.Errorf("rollback: Window is %d: it must be from 0 to %d ticks", o.Window, peers.MaxAhead)
	case o.Delay < 0 || o.Delay > peers.MaxAhead:
		return fmt.Errorf("rollback: Delay is %d: it must be from 0 to %d ticks", o.Delay, peers.MaxAhead)
	case o.Timeout != 0 && (o.Timeout < time.Second || o.Timeout > 10*time.Minute):
		return fmt.Errorf("rollback: Timeout is %v: it must be from 1 s to 10 minutes", o.Timeout)
	}
	return nil
}
