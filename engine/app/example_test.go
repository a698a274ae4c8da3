package app_test

import (
	"context"
	"flag"
	"fmt"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/app"
)

type counter struct{ steps int }

func (c *counter) Step(*engine.Tick) { c.steps++ }

// A program that needs a flag's value to make its systems parses first.
func ExampleApp_ParseFlags() {
	from := flag.Int("from", 0, "the number to count from")
	a := app.App{Config: engine.Config{Title: "counter"}}
	a.ParseFlags("rate", "speed") // all the standard flags but these
	a.Main(&counter{steps: *from})
}

func ExampleApp_Run() {
	c := new(counter)
	a := app.App{Headless: true, Frames: 121}
	err := a.Run(context.Background(), c)
	fmt.Println(c.steps, err)
	// Output: 120 <nil>
}
