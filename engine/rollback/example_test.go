package rollback_test

import (
	"log"
	"net"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/rollback"
	"github.com/isotick/isotick/engine/rollback/netsim"
	"github.com/isotick/isotick/platform"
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
		if player := t.Input.Player(i + 1); player.Present() {
			r.x[i].Set(t.N, r.x[i].Get()+t.DT*(20+200*player.Axis("move")))
		}
	}
}

func (r *race) Draw(f *render.Frame) {
	for i := range r.x {
		x := r.drawn[i].At(f, &r.x[i], r.session)
		f.Circle(mgl32.Vec2{x, 100 * float32(i+1)}, 20, render.White)
	}
}

// A lobby is on the screen before a match and after it.
type lobby struct {
	session *rollback.Session
	host    net.Addr // nil at the host itself
	race    *race
}

func (l *lobby) newRace(players int) []engine.System {
	l.race = &race{x: make([]render.Smooth[float32], players), session: l.session}
	return []engine.System{l.race}
}

func (l *lobby) connect(conn net.PacketConn) error {
	options := rollback.Options{Delay: 2, Window: 8}
	if l.host == nil {
		return l.session.Host(conn, options)
	}
	return l.session.Join(conn, l.host, options)
}

func (l *lobby) Update(u *engine.Update) { u.Fail(l.session.Status().Err) }

// hostCoop goes on from a save, and lets friends drop in.
func (l *lobby) hostCoop(conn net.PacketConn) error {
	return l.session.Host(conn, rollback.Options{
		Delay: 2, Window: 8, Players: 4, MinPlayers: 1, Open: true, Spectators: 4, Save: "campaign",
	})
}

// A co-op host, which waits for nobody.
func ExampleOptions() {
	l := &lobby{}
	l.session = rollback.New(l.newRace)
	conn, err := net.ListenPacket("udp", ":7000")
	if err == nil {
		err = l.hostCoop(conn)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// The host of a race.
func Example() {
	l := &lobby{}
	c := config()
	l.session = rollback.New(l.newRace)
	c.Global = []engine.System{l.session}
	conn, err := net.ListenPacket("udp", ":7000")
	if err != nil {
		log.Fatal(err)
	}
	if err := l.connect(conn); err != nil {
		log.Fatal(err)
	}
	run(c, l)
}

func TestARaceOverABadLink(t *testing.T) {
	var now time.Duration
	network := netsim.New(func() time.Duration { return now }, 1)
	network.Conditions = netsim.Conditions{Lag: 50 * time.Millisecond, Loss: 0.05}
	conns := []net.PacketConn{network.Listen("host"), network.Listen("guest")}
	lobbies := []*lobby{{}, {host: conns[0].LocalAddr()}}
	var games []*enginetest.Game
	for i, l := range lobbies {
		l.session = rollback.New(l.newRace)
		if err := l.connect(conns[i]); err != nil {
			t.Fatal(err)
		}
		c := config()
		c.Global = []engine.System{l.session}
		games = append(games, enginetest.New(t, c, l))
	}
	games[1].Tilt(platform.PadRightTrigger, 1)
	for range 600 {
		now += time.Second / 60
		games[0].Run(1) // The lobby fails the test if the match does.
		games[1].Run(1)
	}
	if x := lobbies[0].race.x; x[0].Get() > 200 || x[1].Get() < 1600 {
		t.Errorf("the host has the players at %v and %v", x[0].Get(), x[1].Get())
	}
}

// run stands for app.Main, which this package cannot import.
func run(engine.Config, ...engine.System) {}
