package replay_test

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/replay"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

type dice struct {
	total     int
	cheatFrom timing.Tick
}

func (d *dice) Step(t *engine.Tick) {
	if d.total += t.Rand.IntN(6); t.N == d.cheatFrom {
		d.total++
	}
}

func (d *dice) Hash(h *engine.Hash) { h.Int(d.total) }

func run(c engine.Config, d *dice) error {
	window, _ := headless.New(headless.Config{})
	loop, err := engine.New(window, nil, c, d)
	if err != nil {
		return err
	}
	loop.Advance(600)
	return loop.Close()
}

func Example() {
	var file bytes.Buffer
	fmt.Println(run(engine.Config{Record: &file, Seed: 7}, &dice{}))
	fmt.Println(run(engine.Config{Replay: &file}, &dice{cheatFrom: 321}))
	// Output:
	// <nil>
	// the replay diverged at tick 321 in system "dice": its state differs from the recording's
}

func ExampleInspect() {
	var file bytes.Buffer
	_ = run(engine.Config{Name: "dice", Record: &file, Seed: 7}, &dice{})
	info, err := replay.Inspect(&file)
	fmt.Println(info.Game, info.Seed, info.StepRate, info.Ticks, info.Complete, err)
	_, err = replay.Inspect(strings.NewReader("something else entirely"))
	fmt.Println(err)
	// Output:
	// dice 7 60 600 true <nil>
	// not a recording of this game: make one with -record
}
