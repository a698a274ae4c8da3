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
const Version = 2

// Limits on a packet and its parts.
const (
	// MaxSize fits the smallest MTU that IPv6 allows, with room for a tunnel.
	MaxSize = 1200
	// HelloSize is what a shorter Hello is padded to. It exceeds the largest Offer,
	// so that a host cannot be used to multiply a stranger's traffic.
	HelloSize = 512
	// MaxText bounds a string, in bytes.
	MaxText = 160
	// MaxHashes bounds each of a packet's two lists of hashes.
	MaxHashes = 64
	// MaxInputs bounds one run of inputs, so that their count is a varint of one byte.
	MaxInputs = 127
	// PieceSize is how much of a state one packet carries.
	PieceSize = 1 << 10
	// MaxState bounds a state as it travels: compressed.
	MaxState = 2 << 20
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
	KindHello   Kind = iota + 1 // a guest asks for a link, and then for the rest of its state
	KindOffer                   // the host answers
	KindPlay                    // input, hashes and times
	KindEnd                     // the sender has ended the link
	KindWelcome                 // the host has made a link, and sends what the guest is to start from
)

// A Packet is one datagram. Reuse one to read many, and nothing is allocated.
type Packet struct {
	Version uint8
	Kind    Kind
	// Token is the guest's own random number. A Play adds the link's number to it.
	Token uint64

	Greeting Greeting // of a Hello or an Offer
	Play     Play
	End      End
	Welcome  Welcome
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
	// Match is a random number, which tells the host's matches apart.
	Match   uint64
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

	// These are a Hello's. Link is the number of the guest's link, or 0, and Missing
	// has a bit for each piece of its state that has not arrived, as a big.Int's bytes.
	Request Request
	Link    uint64
	Missing []byte

	// These are an Offer's. Refusal is why the host has no place for the guest, or is empty.
	Terms   Terms
	Refusal string
}

// A Request is what a guest asks for.
type Request struct {
	// Watch is set by a spectator. Seat is the player that a guest wants to be, or 0 for any.
	Watch bool
	Seat  int
	// Secret gives a guest the seat that it had before.
	Secret [16]byte
}

// A Welcome says where a guest starts, and has one piece of the state there.
type Welcome struct {
	// Link counts the links that the host has made, from 1.
	Link uint64
	// Seat is the guest's player, or 0 for a spectator.
	Seat int
	// Start is the tick after which the state was taken, and Size its length. With
	// a Size of 0, the guest starts the match's scene afresh.
	Start timing.Tick
	Size  int
	// Data is piece number Piece. After decoding, it is part of the datagram.
	Piece int
	Data  []byte
}

// Pieces returns how many packets a state takes. Even an empty one takes one.
func Pieces(size int) int { return max((size+PieceSize-1)/PieceSize, 1) }

// Microseconds is a reading of a peer's clock, which wraps round.
type Microseconds uint32

// Play is the body of the packet that peers send in each frame. It repeats
// whatever has not been acknowledged, so no packet is ever waited for.
type Play struct {
	Sequence uint32
	// Silent has a bit for each player that the sender does not hear from, and Empty
	// for each who is absent at the tick that the guest starts from.
	Silent, Empty uint8
	// From is the first tick for which the guest is to give its own input. It is 0
	// until the host has decided that.
	From timing.Tick
	// Started is set from the start of the countdown, and Waiting while the
	// sender cannot step.
	Started, Waiting bool

	// Sent is the sender's clock. Echo, if Echoes is set, is the last Sent that
	// it received, plus the time for which it has held that.
	Sent, Echo Microseconds
	Echoes     bool
	// Position is the sender's game time, in ticks. It is negative during the countdown.
	Position float64

	// Known is the last tick of each player's input that the sender has.
	Known [gate.MaxPlayers]timing.Tick
	// Agreed is the first tick whose hashes the sender has not compared and found equal.
	Agreed timing.Tick
	// Ticks has one hash for each confirmed tick, from tick First. If the hashes of
	// tick Agreed differ, Systems has those of some of that tick's systems.
	Ticks, Systems Hashes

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

// A Reason is why a link has ended.
type Reason uint8

// The reasons.
const (
	Left     Reason = iota + 1 // Player finished, or left
	TimedOut                   // Player was silent for too long
	Desynced                   // Player's state differed at Tick, in the system named by Detail
	Outrun                     // the guest has failed to catch up
	Refused                    // the host will not have the guest, for the reason in Detail
	Replaced                   // as Refused, since another guest has come with this one's secret
)

// End is the body of a peer's last packet.
type End struct {
	Reason Reason
	Player int
	Tick   timing.Tick
	Detail string
}
