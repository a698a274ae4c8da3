package netsim_test

import (
	"encoding/binary"
	"errors"
	"math"
	"net"
	"os"
	"testing"
	"time"

	"github.com/isotick/isotick/engine/rollback/netsim"
)

func TestANetworkIsAsBadAsAsked(t *testing.T) {
	const sent = 10000
	var now time.Duration
	n := netsim.New(func() time.Duration { return now }, 1)
	n.Conditions = netsim.Conditions{Lag: 50 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.2, Duplicates: 0.1}
	a, b := n.Listen("a"), n.Listen("b")
	var received, overtaken int
	var latest time.Duration
	buffer := make([]byte, 8)
	for i := range sent + 100 {
		now += time.Millisecond
		if i < sent {
			if _, err := a.WriteTo(binary.LittleEndian.AppendUint64(nil, uint64(now)), b.LocalAddr()); err != nil {
				t.Fatal(err)
			}
		}
		for {
			_, from, err := b.ReadFrom(buffer)
			if errors.Is(err, os.ErrDeadlineExceeded) {
				break
			}
			at := time.Duration(binary.LittleEndian.Uint64(buffer))
			if took := now - at; from != a.LocalAddr() || took < 50*time.Millisecond || took > 70*time.Millisecond {
				t.Fatalf("a packet from %v took %v: %v", from, took, err)
			}
			if at < latest {
				overtaken++
			}
			received, latest = received+1, max(latest, at)
		}
	}
	if share := float64(received) / sent; math.Abs(share-0.8*1.1) > 0.02 || overtaken == 0 {
		t.Errorf("%.3f of the packets arrived, %d of them out of order", share, overtaken)
	}
}

func TestSpoilDelaysARealPacketEvenPastClose(t *testing.T) {
	var ends [2]net.PacketConn
	for i := range ends {
		conn, err := net.ListenPacket("udp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close() })
		ends[i] = conn
	}
	const lag = 30 * time.Millisecond
	slow, began := netsim.Spoil(ends[0], netsim.Conditions{Lag: lag}), time.Now()
	if _, err := slow.WriteTo([]byte("late"), ends[1].LocalAddr()); err != nil {
		t.Fatal(err)
	}
	go func() { _ = slow.Close() }()
	_ = ends[1].SetReadDeadline(began.Add(10 * time.Second))
	buffer := make([]byte, 16)
	size, _, err := ends[1].ReadFrom(buffer)
	if took := time.Since(began); string(buffer[:size]) != "late" || took < lag {
		t.Errorf("got %q after %v: %v", buffer[:size], took, err)
	}
}
