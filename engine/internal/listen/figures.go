package listen

import (
	"time"

	"github.com/isotick/isotick/timing"
)

// Figures describe the loop as of its last whole frame. engine.Stats explains each.
type Figures struct {
	Timing     timing.Stats
	Frame      timing.Frame
	Frames     uint64
	Ticks      timing.Tick
	Paused     bool
	Speed      timing.Speed
	Cadence    int
	FrameCap   timing.Rate
	Source     Source
	Aimed      bool
	Shown      Report
	Late       int
	Overloaded bool

	Update, Step, Draw, Render, Swap, Wait time.Duration
	Systems                                []Cost
	GCCycles                               uint64
	// Match is nil outside an online match.
	Match *MatchFigures
}

// A Source is as engine.DisplaySource, and has the same values.
type Source uint8

// The sources, from the weakest.
const (
	FromClock Source = iota
	FromSwaps
	FromReports
)

func (s Source) String() string {
	switch s {
	case FromSwaps:
		return "swaps"
	case FromReports:
		return "reports"
	}
	return "clock"
}

// Cost is the time that a system's hooks took in one frame.
type Cost struct {
	Name               string
	Update, Step, Draw time.Duration
}

// MatchFigures describe an online match.
type MatchFigures struct {
	// Predicted is how many of the latest steps may yet be undone.
	Predicted int
	// Rollback is the deepest of late, in steps.
	Rollback  int
	RoundTrip time.Duration
	Waiting   bool
}
