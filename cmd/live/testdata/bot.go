// Bot records ten minutes of the platformer, in the file that it is given.
package main

import (
	"log"
	"math/rand/v2"
	"os"

	"mygame/internal/game"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/headless"
)

func main() {
	file, err := os.Create(os.Args[1])
	check(err)
	config := game.Config()
	config.Record, config.SaveFolder = file, os.Args[1]+".saves"
	window, err := headless.New(headless.Config{})
	check(err)
	loop, err := engine.New(window, nil, config, &game.Game{})
	check(err)
	random := rand.New(rand.NewPCG(1, 2))
	keys := []platform.Control{platform.KeyEnter, platform.KeyRight, platform.KeyLeft, platform.KeySpace}
	for range 10 * 60 * 10 {
		window.Send(platform.Event{Kind: platform.EventControl, Control: keys[random.IntN(len(keys))], Value: float32(random.IntN(2))})
		loop.Advance(6)
	}
	check(loop.Close())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
