package engine_test

import (
	"fmt"
	"log"
	"os"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform/headless"
)

// A farm grows a crop in every step, and saves the game at its hundredth.
type farm struct{ crops int }

func (f *farm) State(s *engine.State) { s.Keep("crops", &f.crops) }

func (f *farm) Step(t *engine.Tick) {
	f.crops++
	if f.crops == 100 {
		t.Save("autumn")
	}
}

func (f *farm) Stop() error {
	fmt.Println("leaving with", f.crops, "crops")
	return nil
}

// A gateway goes on from the save, or else starts a new game.
type gateway struct{ loading engine.Job }

func (g *gateway) Start(t *engine.Tick) error {
	g.loading = t.Load("autumn", func(*engine.Tick, []string) []engine.System {
		return []engine.System{&farm{}}
	})
	return nil
}

func (g *gateway) Step(t *engine.Tick) {
	if err := g.loading.Err(t); err != nil { // After a load that works, this scene is gone.
		fmt.Println(err)
		t.Replace(&farm{})
	}
}

func ExampleTick_Load() {
	folder, err := os.MkdirTemp("", "saves")
	if err != nil {
		log.Fatal(err)
	}
	for _, steps := range []int{120, 5} {
		window, err := headless.New(headless.Config{})
		if err != nil {
			log.Fatal(err)
		}
		loop, err := engine.New(window, nil, engine.Config{Name: "farm", SaveFolder: folder}, &gateway{})
		if err != nil {
			log.Fatal(err)
		}
		loop.Advance(steps)
		if err := loop.Close(); err != nil {
			log.Fatal(err)
		}
	}
	if err := os.RemoveAll(folder); err != nil {
		log.Fatal(err)
	}
	// Output:
	// there is no save of that name
	// leaving with 119 crops
	// leaving with 105 crops
}
