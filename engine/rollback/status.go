package rollback

import (
	"errors"
	"fmt"
	"time"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/engine/rollback/internal/wire"
	"github.com/isotick/isotick/timing"
)

// A Phase is what a session is doing.
type Phase uint8

// The phases. A session is Idle before a match, after it, and throughout a replay.
const (
	Idle Phase = iota
	Connecting
	Playing
	Watching
)

// String returns "idle", "connecting", "playing" or "watching".
func (p Phase) String() string {
	if p > Watching {
		return fmt.Sprintf("Phase(%d)", uint8(p))
	}
	return [...]string{"idle", "connecting", "playing", "watching"}[p]
}

// Status describes the match in progress, or else the last one. Its ticks count
// from the start of the match.
type Status struct {
	Phase Phase
	// Err is why the last match failed or never began. It is nil if a step ended
	// the match, or if this player left.
	Err error
	// Player is the one at this machine. The host is 1, and it is 0 until the
	// match has begun, and for a spectator.
	Player int
	// Present says, from player 1 on, who was there in the last step that has run.
	Present [gate.MaxPlayers]bool
	// CatchingUp is set while this peer has come late, or is coming back, and is not
	// yet playing or watching in the present. The picture may stand still or race.
	CatchingUp bool
	// Alone is set once the host has gone, and this guest plays on: see [Options.PlayOn].
	Alone bool

	// Tick is the last step that has run, and Confirmed the last that ran on
	// every player's true input. Hash is that of the match's systems after
	// Confirmed, and is the same on every peer.
	Tick, Confirmed timing.Tick
	Hash            uint64

	// RoundTrip is the time there and back: to the host, or to its farthest guest.
	RoundTrip time.Duration
	// Rollback is how many steps the last frame ran again.
	Rollback int
	// Waiting is whether the last frame held a step back, for want of input.
	Waiting bool
	// Silent is a player who is present and has not been heard for half a second, or 0.
	Silent int
}

// The ways in which a match can fail, besides a [DesyncError]. [Status.Err]
// wraps one of them, or else an error of the connection or of a save.
var (
	ErrRefused = errors.New("cannot join the host")
	ErrTimeout = errors.New("timed out")
	ErrLeft    = errors.New("left the match")
)

// A DesyncError says that two peers ran the same input and came to different
// states: the game is not deterministic, or its State hooks leave something out.
type DesyncError struct {
	// Tick is the first after which they differed, counted from the match's start.
	Tick timing.Tick
	// System is the first whose hash differed, or "t.Rand" for the random source.
	// It is empty if the other peer went away before that was found.
	System string
	// Player is the one whose state differs from this peer's, or from the host's.
	Player int
}

func (e *DesyncError) Error() string {
	text := fmt.Sprintf("desync with player %d at tick %d of the match", e.Player, e.Tick)
	if e.System != "" {
		text += fmt.Sprintf(": the state of %q differs", e.System)
	}
	return text
}

// failure returns why the group has ended, or nil if that was no failure.
func (s *Session) failure() error {
	o := s.group.Outcome
	switch player := o.Player + 1; o.Reason {
	case wire.Refused, wire.Replaced:
		return fmt.Errorf("%w at %v: %s", ErrRefused, s.host, o.Detail)
	case wire.Outrun:
		return fmt.Errorf("%w: the link or this machine is too slow to catch up with the match", ErrTimeout)
	case wire.Desynced:
		return &DesyncError{o.Tick, o.Detail, player}
	case wire.Left:
		return fmt.Errorf("player %d %w", player, ErrLeft)
	case wire.TimedOut:
		err := fmt.Errorf("%w: player %d has been silent for too long", ErrTimeout, player)
		if s.match == nil {
			err = fmt.Errorf("%w: no answer from a host at %v", ErrTimeout, s.host)
		}
		if o.Err != nil {
			err = fmt.Errorf("%w (%w)", err, o.Err)
		}
		return err
	}
	return o.Err
}
