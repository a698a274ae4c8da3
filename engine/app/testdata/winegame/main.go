// Winegame is what the tests run as a shipped game, on Linux and under Wine. It draws two known colours, and
// prints what its steps see. Escape ends it, E fails, and P panics.
package main

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/app"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
)

type game struct {
	spaces int
	text   string
}

func (g *game) Update(u *engine.Update) {
	if u.Input.Control(platform.KeyE).Pressed() {
		u.Fail(errors.New("the game was told to fail"))
	}
}

func (g *game) Step(t *engine.Tick) {
	g.spaces += t.Input.Control(platform.KeySpace).Presses
	g.text += string(t.Input.Text())
	if t.Input.Control(platform.KeyP).Pressed() {
		panic(fmt.Sprint("the game was told to panic at tick ", t.N, ", and drew ", t.Rand.Int()))
	}
	if t.Input.Control(platform.KeyEscape).Pressed() {
		fmt.Printf("%d spaces, %q\n", g.spaces, g.text)
		t.Quit()
	}
}

func (g *game) Draw(f *render.Frame) {
	f.Clear(render.RGB(0x204060))
	f.Rect(mgl32.Vec2{10, 20}, mgl32.Vec2{100, 50}, render.RGB(0xc08010))
}

func main() {
	app.Main(engine.Config{Title: "winegame", Width: 320, Height: 240, CrashReports: true, SaveFolder: "saves"}, &game{})
}
