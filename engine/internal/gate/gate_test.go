package gate

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

func key(c platform.Control, value float32, at time.Duration) platform.Event {
	return platform.Event{Kind: platform.EventControl, Control: c, Value: value, At: timing.Reading(at)}
}

// frame feeds a frame's events, and returns the input of each of its steps.
func frame(g *Gate, polled time.Duration, steps int, events ...platform.Event) []Input {
	g.Flush()
	g.Frame.Settle()
	for _, e := range events {
		g.Feed(e)
	}
	g.Polled(timing.Reading(polled))
	inputs := make([]Input, steps)
	for i := range inputs {
		g.Deliver(Turn{StepsLeft: steps - 1 - i, Speed: 1})
		g.Step.Take(&inputs[i])
	}
	return inputs
}

func cellOf(in *Input, c platform.Control) Cell {
	var v View
	v.Load(in)
	return v.Merge(Everybody, c)
}

func openGate() *Gate {
	g := new(Gate)
	g.Open(false)
	return g
}

func TestEachEdgeReachesOneFrameAndOneStep(t *testing.T) {
	for seed := range uint64(50) {
		random, g := rand.New(rand.NewPCG(seed, 1)), openGate()
		var now time.Duration
		var held bool
		var made, inFrames, inSteps uint32
		for n := range 100 {
			var events []platform.Event
			for range random.IntN(4) {
				now += time.Duration(1 + random.IntN(5e6))
				held = !held
				events = append(events, key(platform.KeyA, 0, now))
				if held {
					events[len(events)-1].Value, made = 1, made+1
				}
			}
			now += time.Millisecond
			inputs := frame(g, now, random.IntN(4)+n/99, events...) // The last frame has a step.
			inFrames += g.Frame.in.Cell(platform.KeyA).Presses
			for i := range inputs {
				inSteps += cellOf(&inputs[i], platform.KeyA).Presses
			}
			if last := len(inputs) - 1; last >= 0 && cellOf(&inputs[last], platform.KeyA).Held != held {
				t.Fatalf("seed %d: the last step of frame %d does not see that held is %v", seed, n, held)
			}
		}
		if inFrames != made || inSteps != made {
			t.Errorf("seed %d: of %d presses, frames saw %d and steps %d", seed, made, inFrames, inSteps)
		}
	}
}

func TestAPressGoesToTheStepInWhoseShareOfTimeItFell(t *testing.T) {
	const ms = time.Millisecond
	for at, want := range map[time.Duration]struct {
		step  int
		phase float32
	}{2 * ms: {0, 0.2}, 15 * ms: {1, 0.5}, 39 * ms: {3, 0.9}} {
		inputs := frame(openGate(), 40*ms, 4, key(platform.KeyA, 1, at))
		for i := range inputs {
			cell := cellOf(&inputs[i], platform.KeyA)
			if (cell.Presses == 1) != (i == want.step) || i == want.step && Level(cell.Phase) != Level(want.phase) {
				t.Errorf("a press at %v gives step %d %+v", at, i, cell)
			}
		}
	}
}

func TestAKeyThatWentDownWhileTheGateWasShutIsHeldAndNotPressed(t *testing.T) {
	g := openGate()
	frame(g, 1, 1, key(platform.KeyA, 1, 0))
	g.Shut()
	frame(g, 2, 0, key(platform.KeyA, 0, 0), key(platform.KeyB, 1, 0))
	g.Open(false)
	in := &frame(g, 3, 1)[0]
	if a, b := cellOf(in, platform.KeyA), cellOf(in, platform.KeyB); a != (Cell{Releases: 1}) || b != (Cell{Value: 1, Held: true}) {
		t.Errorf("the step sees %+v and %+v", a, b)
	}
}

func TestTheDeadZoneKeepsAStickAtItsAngle(t *testing.T) {
	for _, c := range []struct{ x, y, wantX, wantY float32 }{{0.12, 0.09, 0, 0}, {0.48, 0.36, 0.4, 0.3}, {0.8, 0.6, 0.8, 0.6}} {
		g := openGate()
		g.DeadZone = 0.2
		in := &frame(g, 1, 1, key(platform.PadLeftStickRight, c.x, 0), key(platform.PadLeftStickDown, c.y, 0))[0]
		x, y := cellOf(in, platform.PadLeftStickRight).Value, cellOf(in, platform.PadLeftStickDown).Value
		if max(x-c.wantX, c.wantX-x, y-c.wantY, c.wantY-y) > 1e-4 {
			t.Errorf("%+v reads as %v, %v", c, x, y)
		}
	}
}

func TestTheISOKeyIsOneControlExceptInRecordingsOfVersion1(t *testing.T) {
	both := []platform.Control{platform.KeyWorld1, platform.KeyWorld2}
	in := &frame(openGate(), 1, 1, key(platform.KeyWorld2, 1, 0))[0]
	var v View
	v.Load(in)
	presses := func(controls ...platform.Control) uint32 { return v.Merge(Everybody, controls...).Presses }
	if len(in.Controls) != 1 || presses(both[0]) != 1 || presses(both[1]) != 1 || presses(both...) != 1 {
		t.Errorf("the input is %+v, and a binding of both names has %d presses", in.Controls, presses(both...))
	}
	v.KeepISOKeysApart()
	if presses(both[1]) != 0 {
		t.Error("the two names are not apart")
	}
	if v.in.Edit(both[1]).Presses++; presses(both...) != 2 {
		t.Error("a binding of both keys does not have the presses of both")
	}
}
