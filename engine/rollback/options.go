package rollback

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/rollback/internal/peers"
	"github.com/isotick/isotick/engine/rollback/internal/wire"
)

// Options are one peer's choices for a match. Peers need not choose alike. The
// zero value plays in lockstep; Options{Delay: 2, Window: 8} suits an action game.
type Options struct {
	// Window is how many ticks can run on predicted input, up to 60. Past that,
	// the game waits. A window of 0 is lockstep, and needs no State hooks.
	Window int
	// Delay is how many ticks this player's input is held back, up to 60. Each
	// takes one tick off the other peers' rollbacks. Lockstep cannot keep its
	// speed without a delay, so there 0 means as much as the link needs.
	Delay int
	// Timeout is how long a guest waits for a silent host, and the host for a guest
	// that is starting the match's scene: from 1 s to 10 minutes. Zero means 10 s.
	Timeout time.Duration
	// Sample, if set, can replace this player's input, for a bot or for aiming
	// through a camera. Once a tick it is given each action and axis, with the
	// value that the controls give it, and returns the value to play. An action
	// whose value it changes is held from 0.5. It is per-frame code, and so may
	// read anything, but must not change what steps read.
	Sample func(name string, value float32) float32

	// The next options are the host's. A guest's are ignored.

	// Players is how many seats the match has, from 2 to 4. Zero means 2.
	Players int
	// MinPlayers is how many the host waits for, itself included. Zero means Players.
	// The other seats start empty, and can be taken only if the match is Open.
	MinPlayers int
	// Open lets anybody take an empty seat once the match has begun, also one that
	// a player has left. Otherwise that takes the seat's Secret.
	Open bool
	// Spectators is how many can watch at once, up to 16.
	Spectators int
	// Grace is how long the others wait for a silent guest before they play on
	// without it: from 100 ms to 10 minutes. Zero means 700 ms. It means the Timeout while the
	// guest could not come back, for want of a State hook or of [Session.NewSystems].
	Grace time.Duration
	// NeedAll makes the match wait for a silent guest until the Timeout, and end for
	// everybody when one goes, with [ErrTimeout] or [ErrLeft].
	NeedAll bool
	// Save names a save for the match to go on from, which the guests are sent whole.
	// It can be from [Session.Save] or from [engine.Tick.Save]. All its scenes become the
	// match's, and the state of its global systems is not used.
	Save string

	// The rest are a guest's. The host's are ignored.

	// Player is the seat to ask for, from 2 to 4, so that each player of a saved game
	// gets the same character again. Zero means any.
	Player int
	// Secret lets a guest have its seat again after a crash. Make one with
	// [crypto/rand.Text], store it, and join that host with it each time. It must have
	// at least 16 bytes. With none, the guest can come back only until it ends or leaves.
	Secret string
	// PlayOn keeps the match going at this machine if the host goes, from the last
	// confirmed tick. The player keeps its number, and every other is absent.
	PlayOn bool
}

const (
	defaultTimeout = 10 * time.Second
	maxSpectators  = 16
)

func (o Options) players() int           { return cmp.Or(o.Players, 2) }
func (o Options) timeout() time.Duration { return cmp.Or(o.Timeout, defaultTimeout) }

// request returns what a guest with these options asks of the host.
func (o Options) request(watch bool) wire.Request {
	sum := sha256.Sum256([]byte(cmp.Or(o.Secret, rand.Text())))
	return wire.Request{Watch: watch, Seat: max(o.Player-1, 0), Secret: [16]byte(sum[:])}
}

func (o Options) validate() error {
	switch {
	case o.Secret != "" && len(o.Secret) < 16:
		return errors.New("rollback: Secret is short enough to be guessed: make one with crypto/rand.Text")
	case o.NeedAll && (o.Open || o.MinPlayers != 0 && o.MinPlayers < o.players()):
		return errors.New("rollback: a match with NeedAll has no empty seats, so it cannot be Open or have fewer MinPlayers")
	}
	return cmp.Or(
		inRange("Players", o.Players, 2, gate.MaxPlayers),
		inRange("MinPlayers", o.MinPlayers, 1, o.players()),
		inRange("Player", o.Player, 2, gate.MaxPlayers),
		inRange("Spectators", o.Spectators, 0, maxSpectators),
		inRange("Window", o.Window, 0, peers.MaxAhead),
		inRange("Delay", o.Delay, 0, peers.MaxAhead),
		inRange("Timeout", o.Timeout, time.Second, 10*time.Minute),
		inRange("Grace", o.Grace, 100*time.Millisecond, 10*time.Minute),
	)
}

// inRange checks an option. Zero always stands for its default.
func inRange[T int | time.Duration](name string, value, low, high T) error {
	if value != 0 && (value < low || value > high) {
		return fmt.Errorf("rollback: %s is %v: it must be from %v to %v", name, value, low, high)
	}
	return nil
}
