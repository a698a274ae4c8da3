package main

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

func TestOnlyTheLastLaneIsEvenAtFiveHertzWithNoise(t *testing.T) {
	window, err := headless.New(headless.Config{Refresh: timing.Rate{Num: 60000, Den: 1001}})
	if err != nil {
		t.Fatal(err)
	}
	c := &comparison{rate: timing.Hz(50)}
	loop, err := engine.New(window, nil, engine.Config{}, c)
	if err != nil {
		t.Fatal(err)
	}
	down, n := platform.KeyDown, platform.KeyN
	for _, key := range []platform.Control{down, down, down, down, down, down, n, n} {
		window.Send(platform.Event{Kind: platform.EventControl, Control: key, Value: 1}, platform.Event{Kind: platform.EventControl, Control: key})
	}
	for range 600 {
		loop.Frame()
	}
	if allocs := testing.AllocsPerRun(100, func() { loop.Frame() }); allocs != 0 {
		t.Errorf("a frame allocates %v times", allocs)
	}
	if err := loop.Close(); err != nil {
		t.Fatal(err)
	}
	if c.rate != timing.Hz(5) {
		t.Errorf("the lanes step at %v Hz, want 5", c.rate)
	}
	fixed, raw, quantized := c.lanes[0].jitter(), c.lanes[1].jitter(), c.lanes[2].jitter()
	if fixed < 5 || raw < 0.1 || raw > 1 || quantized > raw/50 {
		t.Errorf("jitter is %.3f, %.3f and %.3f: want each far below the one before", fixed, raw, quantized)
	}
	if move := c.lanes[2].move(0); move < 5.99 || move > 6.02 {
		t.Errorf("the last lane moves %v in a frame, want 6.006", move)
	}
}

func TestOnlyTheLastLaneIsTrueToTheScreenUnderAnUnevenLoad(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	cost := func(int) time.Duration { return 2*time.Millisecond + time.Duration(random.Int64N(19e6)) }
	window, err := headless.New(headless.Config{Queue: 1, Reports: true, Cost: cost})
	if err != nil {
		t.Fatal(err)
	}
	c := &comparison{rate: timing.Hz(50)}
	loop, err := engine.New(window, nil, engine.Config{}, c)
	if err != nil {
		t.Fatal(err)
	}
	for range 600 {
		loop.Frame()
	}
	if err := loop.Close(); err != nil {
		t.Fatal(err)
	}
	fixed, raw, aimed := c.lanes[0].screenError(), c.lanes[1].screenError(), c.lanes[2].screenError()
	if fixed < raw || raw < 0.3 || aimed > raw/20 || c.lanes[2].judged < 400 {
		t.Errorf("over %d frames the errors are %.3f, %.3f and %.3f px", c.lanes[2].judged, fixed, raw, aimed)
	}
}
