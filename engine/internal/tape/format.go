// Package tape reads and writes recordings. docs/formats.md specifies the format.
//
// A file is a signature and checksummed chunks. The chunks' payloads join into
// one stream: a header, then records. Records that describe input come before
// the step that sees it, and hashes come after, so that the step in which a
// game crashed can be replayed.
package tape

import (
	"errors"

	"github.com/isotick/isotick/timing"
)

// Version is the version that Writer writes, and the newest that Reader reads.
const Version = 3

// signature follows PNG's plan: a byte above 127 and line ends of both kinds
// reveal a file that was mangled as text.
const signature = "\x89isotick\r\n\x1a\n"

// Limits, which bound what a reader holds in memory.
const (
	maxChunk    = 1 << 20
	maxString   = 1 << 10
	maxBindings = 1 << 20
	maxSystems  = 1 << 16
	// MaxJobEnds is how many jobs may end in one step.
	MaxJobEnds = 1 << 10
)

type tag byte

const (
	tagStep     tag = iota + 1 // run a step
	tagHashes                  // which systems' hashes changed, and to what
	tagRoster                  // the names of the systems that hash
	tagBindings                // bindings, as text
	tagSize                    // the screen's size
	tagCursor                  // the pointer's position
	tagPads                    // the connected gamepads
	tagLevel                   // a stick or trigger moved, with no edge
	tagControl                 // a control's whole state
	tagText                    // a typed character
	tagMessage                 // a message from per-frame code
	tagEnd                     // the tick count and final hash

	// The rest are new in version 2.
	tagRosterEdit // which systems left the roster, and which joined it
	tagFewHashes  // as tagHashes, for when few have changed
	tagJobEnd     // background work has ended
	tagPress      // a press's modifiers and time
	tagDrop       // a file was dropped on the window

	tagMatch      tag = 24 // a match begins or ends
	tagPlayer     tag = 25 // one player's input has changed
	tagMatchState tag = 26 // new in version 3: the state that the match of the last tagMatch starts from
	tagSave       tag = 32 // the save that the job of the last tagJobEnd has read
)

// hashBytes of each system's hash are kept for each tick. One divergence in 16
// million is therefore named a tick late, or caught only by the final hash.
const (
	hashBytes = 3
	hashMask  = 1<<(8*hashBytes) - 1
)

// Header says what was recorded.
type Header struct {
	Game, Build string
	Seed        uint64
	StepRate    timing.Rate
	// FirstRules is set for a run under the rules of version 1: a file of that
	// version, or a recording of its replay.
	FirstRules bool
	// SecondRules is the same for versions 1 and 2.
	SecondRules bool
}

// End closes a complete recording.
type End struct {
	Ticks timing.Tick
	Hash  uint64
}

// The ways in which a file cannot be read.
var (
	ErrForeign = errors.New("not a recording of this game")
	ErrDamaged = errors.New("the recording is damaged")
	ErrNewer   = errors.New("the recording is from a newer isotick")
)
