package wire

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/timing"
)

// samples are the packets in testdata/version1.hex, in order.
func samples() []Packet {
	id := Identity{"duel", "go1.26 linux/amd64", timing.Rate{Num: 60000, Den: 1001}, 0x0123456789abcdef}
	press := gate.Player{0: {Level: 1, Held: true, Presses: 1}, 3: {Level: -1}}
	tilt := gate.Player{0: {Releases: 300}, 31: {Level: 0.25}}
	return []Packet{
		{Version: 1, Kind: KindHello, Token: 7, Greeting: Greeting{Identity: id, Ticket: 99}},
		{Version: 1, Kind: KindOffer, Token: 7, Greeting: Greeting{id, 99, Terms{3, 42, mgl32.Vec2{960, 540}}}},
		{Version: 1, Kind: KindPlay, Token: 99, Play: Play{Sequence: 1, Guest: 1, Started: true, Sent: 5, Position: -12.5}},
		{Version: 1, Kind: KindPlay, Token: 99, Play: Play{
			Sequence: 1002, Guest: 2, Silent: 2, Started: true, Waiting: true, Sent: 16_000_000, Echo: 4_000_000_000, Echoes: true,
			Position: 900.25, Known: [4]timing.Tick{902, 896, 897}, Agreed: 890, Ticks: Hashes{889, []uint32{1, 0xfffffffe}},
			Disputes: true, Wants: 64, Systems: Hashes{64, []uint32{3}}, SystemsTick: 890, SystemCount: 65,
			Runs: [4]Run{{900, []gate.Player{press, press, tilt}}, {896, []gate.Player{{}}}},
		}},
		{Version: 1, Kind: KindEnd, Token: 99, End: End{Desynced, 2, 890, "ships"}},
	}
}

// text prints a packet, such that an empty slice and a nil one look alike.
func text(p Packet) string { return fmt.Sprintf("%+v", p) }

func sealed(body []byte) []byte {
	return order.AppendUint32(slices.Clone(body), crc32.ChecksumIEEE(body))
}

func TestVersion1StaysAsItIs(t *testing.T) {
	file, err := os.ReadFile("testdata/version1.hex")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Fields(string(file))
	for i, want := range samples() {
		stored, err := hex.DecodeString(lines[i])
		if err != nil {
			t.Fatal(err)
		}
		var got Packet
		if err := got.Decode(stored); err != nil || text(got) != text(want) {
			t.Errorf("packet %d reads as %+v, %v", i, got, err)
		}
		if written := want.Encode(nil); !bytes.Equal(written, stored) {
			t.Errorf("packet %d is written as %x: a change of format needs a new Version", i, written)
		}
	}
}

func TestDamageIsNoticed(t *testing.T) {
	var p Packet
	for _, sample := range samples() {
		b := sample.Encode(nil)
		for i := range b {
			flipped := slices.Clone(b)
			flipped[i] ^= 1 << (i % 8)
			if !errors.Is(p.Decode(flipped), ErrDamaged) || !errors.Is(p.Decode(b[:i]), ErrDamaged) {
				t.Fatalf("kind %d: damage at byte %d passes", sample.Kind, i)
			}
		}
		if !errors.Is(p.Decode(sealed(append(b[:len(b)-4], make([]byte, MaxSize)...))), ErrDamaged) {
			t.Errorf("kind %d: an oversized packet passes", sample.Kind)
		}
	}
}

func TestLevelsThatCouldSplitPeersAreRefused(t *testing.T) {
	for _, level := range []float64{math.NaN(), math.Inf(1), math.Copysign(0, -1)} {
		p := Packet{Kind: KindPlay, Play: Play{Guest: 1, Runs: [4]Run{{1, []gate.Player{{{Level: 0.5}}}}}}}
		b := p.Encode(nil)
		if err := p.Decode(sealed(order.AppendUint32(b[:len(b)-8], math.Float32bits(float32(level))))); !errors.Is(err, ErrDamaged) {
			t.Errorf("a level of %v gives %v", level, err)
		}
	}
}

func TestTheLargestOfferIsSmallerThanAHello(t *testing.T) {
	long := strings.Repeat("é", MaxText)
	p := Packet{Kind: KindOffer, Greeting: Greeting{Identity{"x" + long, long, timing.Rate{Num: math.MaxInt64, Den: math.MaxInt64}, 0}, 0, Terms{Players: 2}}}
	offer := p.Encode(nil)
	p.Kind = KindHello
	hello := p.Encode(nil)
	if len(offer) > HelloSize || len(hello) != HelloSize || p.Decode(offer) != nil || p.Decode(hello) != nil {
		t.Errorf("an offer has %d bytes and a hello %d, and both must be readable", len(offer), len(hello))
	}
	if err := p.Decode(sealed(hello[:HelloSize-5])); !errors.Is(err, ErrDamaged) {
		t.Errorf("a hello with less padding gives %v", err)
	}
}

func TestEveryPlayerGetsThroughAFullPacket(t *testing.T) {
	p := Packet{Kind: KindPlay, Play: Play{Guest: 1, SystemCount: 1}}
	p.Play.Ticks.Sums, p.Play.Systems.Sums = make([]uint32, MaxHashes), make([]uint32, MaxHashes)
	busy := make([]gate.Player, MaxInputs)
	for i := range busy {
		for j := range busy[i] {
			busy[i][j] = gate.Value{Level: float32(i) + 0.5, Presses: 1}
		}
	}
	for i := range p.Play.Runs {
		p.Play.Runs[i] = Run{1, busy}
	}
	for player := range gate.MaxPlayers {
		p.Play.Sequence = uint32(player)
		var got Packet
		err := got.Decode(p.Encode(nil))
		if inputs := got.Play.Runs[player].Inputs; err != nil || len(inputs) == 0 || !slices.Equal(inputs, busy[:len(inputs)]) {
			t.Errorf("player %d has %d inputs in its turn: %v", player, len(inputs), err)
		}
	}
}

// FuzzDecode adds the checksum itself, so that the fuzzer gets past it.
func FuzzDecode(f *testing.F) {
	for _, p := range samples() {
		b := p.Encode(nil)
		f.Add(b[:len(b)-checksumSize])
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		var p, again Packet
		if p.Decode(sealed(body)) != nil {
			return
		}
		if err := again.Decode(p.Encode(nil)); err != nil || text(again) != text(p) {
			t.Errorf("%+v comes back as %+v, %v", p, again, err)
		}
	})
}
