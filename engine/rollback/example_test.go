package rollback_test

import (
	"log"
	"net"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/rollback"
	"github.com/isotick/isotick/render"
)

type race struct {
	x       []render.Smooth[float32] // one for each player
	session *rollback.Session
	drawn   [4]rollback.Correction[float32]
}

func (r *race) State(s *engine.State) { s.Keep("x", &r.x) }

func (r *race) Step(t *engine.Tick) {
	for i := range r.x {
		r.x[i].Set(t.N, r.x[i].Get()+200*t.DT*t.Input.Player(i+1).Axis("move"))
	}
}

func (r *race) Draw(f *render.Frame) {
	for i := range r.x {
		x := r.drawn[i].At(f, &r.x[i], r.session)
		f.Circle(mgl32.Vec2{x, 100 * float32(i+1)}, 20, render.White)
	}
}

// A lobby is on the screen before the match and after it.
type lobby struct{ session *rollback.Session }

func (l lobby) Update(u *engine.Update) { u.Fail(l.session.Status().Err) }

// The host of a race. A guest differs only in calling Join.
func Example() {
	var session *rollback.Session
	session = rollback.New(func(players int) []engine.System {
		return []engine.System{&race{x: make([]render.Smooth[float32], players), session: session}}
	})
	conn, err := net.ListenPacket("udp", ":7000")
	if err != nil {
		log.Fatal(err)
	}
	if err := session.Host(conn, rollback.Options{Delay: 2, Window: 8}); err != nil {
		log.Fatal(err)
	}
	c := config()
	c.Global = []engine.System{session}
	run(c, lobby{session})
}

// run stands for app.Main, which this package cannot import.
func run(engine.Config, ...engine.System) {}
