package engine_test

import (
	"fmt"
	"time"

	"github.com/isotick/isotick/engine"
)

// A tween moves a number to a goal. It points at the number, where a closure would set it.
type tween struct {
	value    *float32
	from, to float32
	ease     func(float32) float32 // one of Config.Names
	timer    engine.Timer
}

func (w *tween) step(t *engine.Tick) {
	*w.value = w.from + (w.to-w.from)*w.ease(w.timer.Progress(t))
}

func easeIn(x float32) float32 { return x * x }

// A bus holds its subscribers in an interface, where it would hold closures.
type bus struct{ subscribers []subscriber }

type subscriber interface{ scored(points int) }

type scoreboard struct{ total int }

func (s *scoreboard) scored(points int) { s.total += points }

// A gate opens, and scores when it has.
type gate struct {
	height  float32
	opening tween
	events  bus
	board   scoreboard
}

func (g *gate) State(s *engine.State) { s.Keep("", g) }

func (g *gate) Start(t *engine.Tick) error {
	g.opening = tween{value: &g.height, to: 8, ease: easeIn}
	g.opening.timer.Start(t, time.Second)
	g.events.subscribers = append(g.events.subscribers, &g.board)
	return nil
}

func (g *gate) Step(t *engine.Tick) {
	if g.opening.step(t); g.opening.timer.Fired(t) {
		for _, l := range g.events.subscribers {
			l.scored(10)
		}
	}
}

// The sync test copies and saves the tween and the bus in every step.
func Example_withoutClosures() {
	c := engine.Config{SyncTest: 2}
	c.Names = map[string]any{"easeIn": easeIn}
	g := &gate{}
	runFor(2*time.Second, c, g)
	fmt.Println(g.height, g.board.total)
	// Output: 8 10
}
