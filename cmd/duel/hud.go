package main

import (
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/rollback"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
)

// hud shows how the link is doing, and ends the run.
type hud struct {
	session    *rollback.Session
	practice   *practice // nil over a real network
	connecting string    // what to say until the match begins
	unattended bool      // nobody will read an error on the screen

	redIsHere bool
	depths    [100]int // of the latest frames' rollbacks, newest last
	figures   string
	age       time.Duration // of the figures, which change slowly enough to be read
}

func (h *hud) Update(u *engine.Update) {
	status := h.session.Status()
	if u.Input.Control(platform.KeyEscape).Pressed() || status.Err != nil && h.unattended {
		u.Quit()
	}
	if status.Present[1] != h.redIsHere && status.Phase != rollback.Idle && h.practice == nil {
		h.redIsHere = status.Present[1]
		fmt.Println(map[bool]string{true: "Red is here", false: "Red is away"}[h.redIsHere])
	}
	copy(h.depths[:], h.depths[1:])
	h.depths[len(h.depths)-1] = status.Rollback
	h.age += u.Delta
	if h.age < 200*time.Millisecond {
		return
	}
	h.age, h.figures = 0, fmt.Sprintf("round trip %d ms", status.RoundTrip.Milliseconds())
	if h.practice != nil {
		link := h.practice.network.Conditions
		h.figures += fmt.Sprintf("      lag %d ms (keys 1, 2)      loss %.0f%% (keys 3, 4)", link.Lag.Milliseconds(), 100*link.Loss)
	}
}

func (h *hud) Draw(f *render.Frame) {
	status := h.session.Status()
	switch {
	case status.Err != nil:
		notice(f, status.Err.Error())
	case status.Phase == rollback.Connecting && h.connecting != "":
		notice(f, h.connecting)
	case status.CatchingUp:
		notice(f, "Catching up")
	case status.Silent != 0:
		notice(f, names[status.Silent-1]+" has gone silent")
	case status.Present[0] && !status.Present[1]:
		notice(f, "Red has gone, and can come back")
	}
	if status.Phase != rollback.Watching {
		f.Text("Move: arrows or WASD    Dash: Space", mgl32.Vec2{60, 30}, 15, dim)
	}
	if status.Phase != rollback.Playing && status.Phase != rollback.Watching {
		return
	}
	right := func(text string, at mgl32.Vec2, c render.Color) {
		f.TextIn(text, render.TextBox{Pos: at, Align: mgl32.Vec2{1, 0}}, 15, c)
	}
	right([...]string{"Watching", "You are blue", "You are red"}[status.Player], mgl32.Vec2{900, 30}, [...]render.Color{dim, colors[0], colors[1]}[status.Player])
	f.Text(h.figures, mgl32.Vec2{60, 506}, 15, dim)
	right("rollbacks", mgl32.Vec2{690, 506}, dim)
	f.Rect(mgl32.Vec2{700, 524}, mgl32.Vec2{200, 1}, dim.Fade(0.5))
	for i, depth := range h.depths {
		f.Rect(mgl32.Vec2{700 + 2*float32(i), 524}, mgl32.Vec2{1.5, -2 * float32(min(depth, 14))}, render.RGB(0xffc857))
	}
}

func notice(f *render.Frame, text string) {
	box := render.TextBox{Pos: mgl32.Vec2{250, 238}, Size: mgl32.Vec2{460, 80}, Align: mgl32.Vec2{0.5, 0.5}}
	f.RoundRect(box.Pos.Sub(mgl32.Vec2{16, 8}), box.Size.Add(mgl32.Vec2{32, 16}), 14, night.Fade(0.92))
	f.TextIn(text, box, 20, ink)
}
