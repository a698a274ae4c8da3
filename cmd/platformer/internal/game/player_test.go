package game

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/platform"
)

func (b *bot) rising() bool { return b.player().vel[1] < 0 }

func TestRunningGathersSpeedAndFollowsTheStick(t *testing.T) {
	b := playing(t, Config())
	b.Press(platform.KeyD)
	b.Run(1)
	first := b.player().vel[0]
	b.Run(10)
	if full := b.player().vel[0]; first <= 0 || first > runSpeed/4 || full != runSpeed {
		t.Errorf("speeds are %v and then %v, want a little and then %v", first, full, runSpeed)
	}
	b.Release(platform.KeyD)
	b.Tilt(platform.PadLeftStickLeft, 0.6) // half way, after the dead zone
	b.Run(20)
	if got := b.player().vel[0]; mgl32.Abs(got+runSpeed/2) > 1 {
		t.Errorf("half a stick gives %v, want %v", got, -runSpeed/2)
	}
}

func TestHoldingJumpsHigher(t *testing.T) {
	b := playing(t, Config())
	height := func(held int) (most float32) {
		ground := b.pos()[1]
		b.Press(b.jump)
		for n := range 60 {
			if n == held {
				b.Release(b.jump)
			}
			b.tick(0)
			most = max(most, ground-b.pos()[1])
		}
		return most / tileSize
	}
	if tap, half, full := height(0), height(8), height(50); tap < 0.5 || half < tap+0.5 || full < half+0.5 || full < 3 {
		t.Errorf("jumps reach %v, %v and %v tiles", tap, half, full)
	}
}

func TestCoyoteTime(t *testing.T) {
	for late, want := range map[int]bool{3: true, 7: false} {
		b := playing(t, Config())
		b.steer(12, func() bool { return !b.player().grounded }) // off the first ledge
		b.wait(late)
		if b.player().grounded {
			t.Fatal("the drop is too short for this test")
		}
		if b.tap(b.jump); b.rising() != want {
			t.Errorf("%d steps after the ledge: jumped is %v, want %v", late, b.rising(), want)
		}
	}
}

func TestJumpBuffer(t *testing.T) {
	for above, want := range map[float32]bool{10: true, 48: false} {
		b := playing(t, Config())
		ground := b.pos()[1]
		b.Press(b.jump)
		b.wait(1)
		b.RunUntil(60, func() bool { return !b.rising() && b.pos()[1] > ground-above })
		b.Release(b.jump)
		b.Press(b.jump)
		b.RunUntil(60, func() bool { return b.player().grounded })
		if b.wait(1); b.rising() != want {
			t.Errorf("pressed %v above the ground: jumped is %v, want %v", above, b.rising(), want)
		}
	}
}

func TestLiftsCarryThePlayer(t *testing.T) {
	b := playing(t, Config())
	for _, stop := range []struct{ after, edge, column, row float32 }{{35, 41.5, 44, 11}, {107.5, 111.5, 114, 10}} {
		b.playUntil(t, func() bool { return b.pos()[0] > stop.after*tileSize })
		b.runTo(stop.edge)
		b.await(stop.column, stop.row)
		b.jumpTo(stop.column)
		b.wait(10)
		l := b.player().riding
		if l == nil {
			t.Fatalf("missed the lift at column %v", stop.column)
		}
		offset := b.pos().Sub(l.pos.Get())
		for n := range 400 { // there and back
			if b.tick(0); !b.player().grounded || b.pos().Sub(l.pos.Get()).Sub(offset).Len() > 0.05 {
				t.Fatalf("after %d steps the player is at %v, and the lift at %v", n, b.pos(), l.pos.Get())
			}
		}
	}
}
