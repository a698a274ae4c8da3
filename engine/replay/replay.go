// Package replay describes recordings, and what can go wrong in playing one.
//
// A recording holds a run's seed and step rate, all that its steps saw from
// outside, and a hash of each system's state after each tick. Make and play
// them with the -record and -replay flags of package app, or with the Record
// and Replay fields of engine.Config. docs/replay.md gives the limits of
// determinism, and docs/formats.md the format.
package replay

import (
	"errors"
	"fmt"
	"io"

	"github.com/isotick/isotick/engine/internal/tape"
	"github.com/isotick/isotick/timing"
)

// An error from reading a recording wraps one of these, or the reader's own.
var (
	// ErrForeign is for a file that is not a recording, or is another game's.
	ErrForeign = tape.ErrForeign
	// ErrDamaged is for a failed checksum, or content that is impossible or over a limit.
	ErrDamaged = tape.ErrDamaged
	// ErrNewer is for a format version that this build does not know.
	ErrNewer = tape.ErrNewer
)

// ErrUnchecked is the warning at the end of a replay in which no hash could be compared.
var ErrUnchecked = errors.New("nothing was checked: the recording has no hashes, since it is a crash report or no system has a State or Hash hook")

// A DivergenceError says where a replay first differed from its recording.
type DivergenceError struct {
	// Tick counts the run's steps. It is 0 if the Start hooks already differed.
	Tick timing.Tick
	// System is the name of the first system that differed. It is empty if the
	// difference lies in no one system, as when the game quits early.
	System string

	// Reason says what differed.
	Reason string
}

func (e *DivergenceError) Error() string {
	if e.System == "" {
		return fmt.Sprintf("the replay diverged at tick %d: %s", e.Tick, e.Reason)
	}
	return fmt.Sprintf("the replay diverged at tick %d in system %q: %s", e.Tick, e.System, e.Reason)
}

// Info describes a recording.
type Info struct {
	// Game is the name of the game that made it.
	Game string
	// Build identifies the program that made it.
	Build    string
	Seed     uint64
	StepRate timing.Rate
	// Ticks is how many steps it holds.
	Ticks timing.Tick
	// Complete is false if it was cut short, as by a crash. It still plays.
	Complete bool
	// Hash is the run's final hash, if Complete.
	Hash uint64
}

// Inspect reads a whole recording and checks its checksums, without running a
// game. With an error, the Info describes what came before the fault.
func Inspect(recording io.Reader) (Info, error) {
	r, err := tape.NewReader(recording)
	if err != nil {
		return Info{}, err
	}
	info := Info{Game: r.Header.Game, Build: r.Header.Build, Seed: r.Header.Seed, StepRate: r.Header.StepRate}
	if info.Ticks, err = r.Skim(); err != nil {
		return info, err
	}
	if r.End != nil {
		info.Complete, info.Hash = true, r.End.Hash
	}
	return info, nil
}
