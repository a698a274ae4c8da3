package engine_test

import (
	"context"
	"fmt"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

// countdown is a system with two hooks.
type countdown struct {
	left   int
	second engine.Timer
}

func (c *countdown) Start(t *engine.Tick) error {
	c.second.Start(t, time.Second)
	return nil
}

func (c *countdown) Step(t *engine.Tick) {
	if c.second.Fired(t) {
		fmt.Println(c.left, "at tick", t.N)
		c.second.Start(t, time.Second)
		if c.left--; c.left == 0 {
			t.Quit()
		}
	}
}

// A program with a real window calls app.Main in place of all this.
func Example() {
	window, _ := headless.New(headless.Config{Refresh: timing.Hz(144)})
	loop, err := engine.New(window, nil, engine.Config{StepRate: timing.Hz(50)}, &countdown{left: 3})
	if err == nil {
		err = loop.Run(context.Background())
	}
	fmt.Println(err)
	// Output:
	// 3 at tick 50
	// 2 at tick 100
	// 1 at tick 150
	// <nil>
}

// A host that owns main runs a frame at a time.
func ExampleLoop_Frame() {
	window, _ := headless.New(headless.Config{Refresh: timing.Hz(120)})
	loop, err := engine.New(window, nil, engine.Config{}, &countdown{left: 1})
	if err != nil {
		fmt.Println(err)
		return
	}
	for loop.Frame() {
		continue // the host's own work goes here
	}
	fmt.Println(loop.Stats().Frames, "frames;", loop.Close())
	// Output:
	// 1 at tick 60
	// 121 frames; <nil>
}

// A console brings a command in from outside, by way of a recorded message.
type console struct{ command string }

func (c *console) Update(u *engine.Update) {
	if c.command != "" {
		u.Fail(u.Send("command", []byte(c.command)))
		c.command = ""
	}
}

func (c *console) Step(t *engine.Tick) {
	for _, m := range t.Messages {
		fmt.Printf("tick %d: %s %s\n", t.N, m.Name, m.Data)
	}
}

func ExampleUpdate_Send() {
	window, _ := headless.New(headless.Config{})
	loop, _ := engine.New(window, nil, engine.Config{}, &console{command: "level 3"})
	loop.Advance(2)
	fmt.Println(loop.Close())
	// Output:
	// tick 1: command level 3
	// <nil>
}
