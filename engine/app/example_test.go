package app_test

import (
	"context"
	"flag"
	"fmt"
	"strconv"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/app"
)

type counter struct{ steps int }

func (c *counter) Step(*engine.Tick) { c.steps++ }

func (c *counter) Start(t *engine.Tick) (err error) {
	for _, m := range t.Messages {
		c.steps, err = strconv.Atoi(string(m.Data))
	}
	return err
}

// A flag that steps depend on goes in as a message, so that a replay has it too.
func ExampleApp_ParseFlags() {
	from := flag.Int("from", 0, "the number to count from")
	a := app.App{Config: engine.Config{Title: "counter"}}
	a.ParseFlags("rate") // all the standard flags but this
	a.Config.Messages = []engine.Message{{Name: "from", Data: fmt.Append(nil, *from)}}
	a.Launch(&counter{})
}

func ExampleApp_Run() {
	c := new(counter)
	a := app.App{Headless: true, Frames: 121}
	err := a.Run(context.Background(), c)
	fmt.Println(c.steps, err)
	// Output: 120 <nil>
}
