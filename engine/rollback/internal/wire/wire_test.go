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

// samples are the packets in testdata/version2.hex, in order.
func samples() []Packet {
	id := Identity{"duel", "go1.26 linux/amd64", timing.Rate{Num: 60000, Den: 1001}, 0x0123456789abcdef}
	var press, tilt gate.Player
	press.Values[0], press.Values[3] = gate.Value{Level: 1, Held: true, Presses: 1}, gate.Value{Level: -1}
	tilt.Values[0], tilt.Values[31] = gate.Value{Releases: 300}, gate.Value{Level: 0.25}
	return []Packet{
		{Version: 2, Kind: KindHello, Token: 7, Greeting: Greeting{Identity: id, Ticket: 99, Request: Request{Seat: 2, Secret: [16]byte{1, 15: 16}}}},
		{Version: 2, Kind: KindHello, Token: 7, Greeting: Greeting{Identity: id, Request: Request{Watch: true}, Link: 300, Missing: []byte{1, 5}}},
		{Version: 2, Kind: KindOffer, Token: 7, Greeting: Greeting{Identity: id, Ticket: 99, Terms: Terms{5, 3, 42, mgl32.Vec2{960, 540}}}},
		{Version: 2, Kind: KindOffer, Token: 7, Greeting: Greeting{Identity: id, Terms: Terms{Players: 2}, Refusal: "it is full"}},
		{Version: 2, Kind: KindWelcome, Token: 7, Welcome: Welcome{Link: 1, Seat: 1}},
		{Version: 2, Kind: KindWelcome, Token: 7, Welcome: Welcome{Link: 300, Start: 216_000, Size: 2*PieceSize + 3, Piece: 2, Data: []byte("end")}},
		{Version: 2, Kind: KindPlay, Token: 8, Play: Play{Sequence: 1, Empty: 4, From: 1, Started: true, Sent: 5, Position: -12.5}},
		{Version: 2, Kind: KindPlay, Token: 8, Play: Play{
			Sequence: 1002, Silent: 2, From: 700, Started: true, Waiting: true, Sent: 16_000_000, Echo: 4_000_000_000, Echoes: true,
			Position: 900.25, Known: [4]timing.Tick{902, 896, 897}, Agreed: 890, Ticks: Hashes{889, []uint32{1, 0xfffffffe}},
			Systems: Hashes{64, []uint32{3}},
			Runs:    [4]Run{{900, []gate.Player{press, press, tilt}}, {893, []gate.Player{press, press.Gone(), {Absent: true}, {}}}},
		}},
		{Version: 2, Kind: KindEnd, Token: 8, End: End{Desynced, 2, 890, "ships"}},
	}
}

// text prints a packet, such that an empty slice and a nil one look alike.
func text(p Packet) string { return fmt.Sprintf("%+v", p) }

func sealed(body []byte) []byte {
	return order.AppendUint32(slices.Clone(body), crc32.ChecksumIEEE(body))
}

func storedPackets(t *testing.T, name string) (packets [][]byte) {
	file, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.FieldsSeq(string(file)) {
		b, err := hex.DecodeString(line)
		if err != nil {
			t.Fatal(err)
		}
		packets = append(packets, b)
	}
	return packets
}

func TestVersion2StaysAsItIs(t *testing.T) {
	stored := storedPackets(t, "version2.hex")
	for i, want := range samples() {
		var got Packet
		if err := got.Decode(stored[i]); err != nil || text(got) != text(want) {
			t.Errorf("packet %d reads as %+v, %v", i, got, err)
		}
		if written := want.Encode(nil); !bytes.Equal(written, stored[i]) {
			t.Errorf("packet %d is written as %x: a change of format needs a new Version", i, written)
		}
	}
}

func TestVersion1IsReadFarEnoughToRefuseIt(t *testing.T) {
	for i, kind := range []Kind{KindHello, KindOffer} {
		var p Packet
		if err := p.Decode(storedPackets(t, "version1.hex")[i]); !errors.Is(err, ErrVersion) || p.Version != 1 || p.Kind != kind || p.Token != 7 {
			t.Errorf("packet %d reads as %+v, %v", i, p, err)
		}
	}
}

func TestAPieceMustFitItsState(t *testing.T) {
	for name, w := range map[string]Welcome{
		"too large a state":          {Size: MaxState + 1, Data: make([]byte, PieceSize)},
		"a piece past the end":       {Size: PieceSize, Piece: 1},
		"too short a piece":          {Size: PieceSize + 1, Data: []byte{1}},
		"too long a piece":           {Size: 1, Data: []byte{1, 2}},
		"a late start with no state": {Start: 1},
	} {
		w.Link = 1
		p := Packet{Kind: KindWelcome, Welcome: w}
		if err := p.Decode(p.Encode(nil)); !errors.Is(err, ErrDamaged) {
			t.Errorf("%s gives %v", name, err)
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
		p := Packet{Kind: KindPlay, Play: Play{Runs: [4]Run{3: {1, []gate.Player{{Values: [gate.MaxPlayerNames]gate.Value{{Level: 0.5}}}}}}}}
		b := p.Encode(nil)
		if err := p.Decode(sealed(order.AppendUint32(b[:len(b)-8], math.Float32bits(float32(level))))); !errors.Is(err, ErrDamaged) {
			t.Errorf("a level of %v gives %v", level, err)
		}
	}
}

func TestTheLargestOfferIsSmallerThanAHello(t *testing.T) {
	long := strings.Repeat("é", MaxText)
	p := Packet{Kind: KindOffer, Greeting: Greeting{Identity: Identity{"x" + long, long, timing.Rate{Num: math.MaxInt64, Den: math.MaxInt64}, 0}, Terms: Terms{Players: 2}, Refusal: long}}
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
	p := Packet{Kind: KindPlay}
	p.Play.Ticks.Sums, p.Play.Systems.Sums = make([]uint32, MaxHashes), make([]uint32, MaxHashes)
	busy := make([]gate.Player, MaxInputs)
	for i := range busy {
		for j := range busy[i].Values {
			busy[i].Values[j] = gate.Value{Level: float32(i) + 0.5, Presses: 1}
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
		f.Add(b[:len(b)-crc32.Size])
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		var p, again Packet
		if p.Decode(sealed(body)) != nil {
			return
		}
		// Encode keeps some room at the end of a packet.
		if err := again.Decode(p.Encode(nil)); err != nil || text(again) != text(p) && len(body) < MaxSize-40 {
			t.Errorf("%+v comes back as %+v, %v", p, again, err)
		}
	})
}

func TestALongRefusalIsCutBetweenCharacters(t *testing.T) {
	id := Identity{StepRate: timing.Hz(60)}
	p := Packet{Kind: KindOffer, Greeting: Greeting{Identity: id, Terms: Terms{Players: 2}, Refusal: strings.Repeat("語", MaxText)}}
	var got Packet
	if err := got.Decode(p.Encode(nil)); err != nil || got.Greeting.Refusal != strings.Repeat("語", maxRefusal/len("語")) {
		t.Errorf("the refusal is %q, and the error %v", got.Greeting.Refusal, err)
	}
}
