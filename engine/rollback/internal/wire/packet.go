// Package wire reads and writes the packets of a rollback session.
// docs/formats.md specifies the format.
package wire

import (
	"errors"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/timing"
)

// Version is the protocol's. Peers of different versions refuse each other.
const Version = 1

const signature = "itrb"

// Limits on a packet and its parts.
const (
	// MaxSize fits the smallest MTU that IPv6 allows, with room for a tunnel.
	MaxSize = 1200
	// HelloSize is what every Hello is padded to. It exceeds the largest Offer,
	// so that a host cannot be used to multiply a stranger's traffic.
	HelloSize = 512
	// MaxText bounds a string, in bytes.
	MaxText = 160
	// MaxHashes bounds each of a packet's two lists of hashes.
	MaxHashes = 64
	// MaxInputs bounds one run of inputs.
	MaxInputs = 128
	// maxTick keeps sums of ticks far from overflow.
	maxTick = 1 << 40
)

// The ways in which a packet cannot be read.
var (
	ErrDamaged = errors.New("not a sound packet")
	// ErrVersion leaves the packet's Version, Kind and Token readable, since
	// those are the same in every version.
	ErrVersion = errors.New("a packet of another version")
)

// A Kind says which of a Packet's bodies it has.
type Kind uint8

// The kinds of packet.
const (
	KindHello Kind = iota + 1 // a guest asks for a seat
	KindOffer                 // the host answers
	KindPlay                  // everything else, until the match ends
	KindEnd                   // the sender has ended the match
)

// A Packet is one datagram. Reuse one to read many, and nothing is allocated.
type Packet struct {
	Version uint8
	Kind    Kind
	// Token is the guest's own random number in a Hello or an Offer, and
	// otherwise the Ticket that the host gave it.
	Token uint64

	Greeting Greeting // of a Hello or an Offer
	Play     Play
	End      End
}

// An Identity is what peers must have in common. Only their builds may differ.
type Identity struct {
	Game, Build string
	StepRate    timing.Rate
	// Names is a hash of the names of the actions and axes.
	Names uint64
}

// Terms are what the host decides.
type Terms struct {
	Players int
	Seed    uint64
	Size    mgl32.Vec2 // of the screen, as steps see it
}

// A Greeting is the body of a Hello or an Offer.
type Greeting struct {
	Identity Identity
	// Ticket proves that a guest receives what is sent to its address. It is 0
	// in a guest's first Hello, and in an Offer that refuses the guest.
	Ticket uint64
	Terms  Terms // only in an Offer
}

// Microseconds is a reading of a peer's clock, which wraps round.
type Microseconds uint32

// Play is the body of the packet that peers send in each frame. It repeats
// whatever has not been acknowledged, so no packet is ever waited for.
type Play struct {
	Sequence uint32
	// Guest is the number of the player at the guest's end of the link, from 0.
	Guest int
	// Silent has a bit for each player that the sender does not hear from.
	Silent uint8
	// Started is set from the start of the countdown, and Waiting while the
	// sender cannot step.
	Started, Waiting bool

	// Sent is the sender's clock. Echo, if Echoes is set, is the last Sent that
	// it received, plus the time for which it has held that.
	Sent, Echo Microseconds
	Echoes     bool
	// Position is the sender's game time, in ticks. It is negative during the
	// countdown, and travels in 1,024ths.
	Position float64

	// Known is the last tick of each player's input that the sender has.
	Known [gate.MaxPlayers]timing.Tick
	// Agreed is how many ticks, from tick 0, have hashes that the sender has
	// compared and found equal.
	Agreed timing.Tick
	// Ticks has one hash for each confirmed tick, from tick First.
	Ticks Hashes

	// Disputes is set if the hashes of tick Agreed differ. The sender then wants
	// those of its systems, from number Wants.
	Disputes bool
	Wants    int
	// Systems answers that for tick SystemsTick, from system number First. There
	// is no answer if SystemCount is 0.
	Systems     Hashes
	SystemsTick timing.Tick
	SystemCount int

	Runs [gate.MaxPlayers]Run
}

// Hashes is part of a numbered list of hashes.
type Hashes struct {
	First uint64
	Sums  []uint32
}

// A Run is one player's input for consecutive ticks.
type Run struct {
	First  timing.Tick
	Inputs []gate.Player
}

// A Reason is why a match has ended.
type Reason uint8

// The reasons.
const (
	Left     Reason = iota + 1 // Player finished, or left
	TimedOut                   // Player was silent for too long
	Desynced                   // Player's state differed at Tick, in System
)

// End is the body of a peer's last packet.
type End struct {
	Reason Reason
	Player int
	Tick   timing.Tick
	System string
}

// The flags of a Play.
const (
	flagStarted = 1 << iota
	flagWaiting
	flagEchoes
	flagDisputes
	allFlags = 1<<iota - 1
)

const (
	positionUnits = 1024
	headerSize    = len(signature) + 1 + 1 + 8
	checksumSize  = 4
)
