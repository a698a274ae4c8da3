package pile

import (
	"bytes"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
)

func start(t *testing.T, c engine.Config) (*enginetest.Game, *physics) {
	scene := Scene()
	return enginetest.New(t, c, scene...), scene[len(scene)-1].(*physics)
}

// calm is start, with the wrecking ball held back.
func calm(t *testing.T) (*enginetest.Game, *physics) {
	g, p := start(t, Config())
	p.ball.SetGravityScale(0)
	return g, p
}

func point(g *enginetest.Game, world mgl32.Vec2) {
	screen := Config().Screen
	g.MoveCursor(camera().ToScreen(world, mgl32.Vec2{float32(screen.Width), float32(screen.Height)}))
}

// displaced runs some steps, and counts the bodies that end up elsewhere.
func displaced(g *enginetest.Game, p *physics, steps int) (n int) {
	var before []mgl32.Vec2
	for _, b := range p.bodies {
		before = append(before, b.pos.Get())
	}
	g.Run(steps)
	for i, b := range p.bodies {
		if b.pos.Get().Sub(before[i]).Len() > 0.2 {
			n++
		}
	}
	return n
}

func TestPileStandsUntilTheBallHits(t *testing.T) {
	g, p := calm(t)
	if n := displaced(g, p, 150); n != 0 {
		t.Errorf("%d bodies fell by themselves", n)
	}
	p.ball.SetGravityScale(1)
	p.ball.SetAwake(true)
	if n := displaced(g, p, 75); n < 20 {
		t.Errorf("the ball moved only %d bodies", n)
	}
}

func TestClickPushes(t *testing.T) {
	for _, button := range []platform.Control{platform.MouseLeft, platform.MouseRight} {
		g, p := calm(t)
		point(g, mgl32.Vec2{-1.5, -7})
		g.Tap(button)
		if n := displaced(g, p, 20); n < 5 {
			t.Errorf("%v moved only %d bodies", button, n)
		}
	}
}

func TestDragAndDrop(t *testing.T) {
	g, p := calm(t)
	top, aside := p.bodyAt(mgl32.Vec2{0.6, -8.8}), mgl32.Vec2{6.5, -10}
	point(g, top.pos.Get())
	g.Press(platform.MouseLeft)
	g.Run(1)
	point(g, aside)
	if g.Run(30); top.pos.Get().Sub(aside).Len() > 0.2 {
		t.Errorf("the box was dragged to %v, want %v", top.pos.Get(), aside)
	}
	point(g, mgl32.Vec2{6.5, 1.2}) // under the floor
	if g.Run(30); top.pos.Get()[1] > 0 {
		t.Errorf("the box was dragged through the floor, to %v", top.pos.Get())
	}
	point(g, aside)
	g.Run(30)
	g.Release(platform.MouseLeft)
	if g.Run(60); top.pos.Get()[1] < -1 {
		t.Errorf("the box is still at %v after it was dropped", top.pos.Get())
	}
}

func TestFramesShowBodiesBetweenSteps(t *testing.T) {
	g, p := start(t, Config())
	g.Run(15)
	from := p.ball.pos.Get()
	g.Run(1)
	to := p.ball.pos.Get()
	f := &render.Frame{Moment: render.Moment{Tick: g.Loop.Stats().Ticks, Alpha: 0.25}}
	if got, want := p.ball.place(f).pos, from.Add(to.Sub(from).Mul(0.25)); from == to || got.Sub(want).Len() > 1e-4 {
		t.Errorf("between %v and %v the ball is drawn at %v, want %v", from, to, got, want)
	}
}

func TestResetStartsANewWorld(t *testing.T) {
	g, p := start(t, Config())
	g.Run(10)
	g.Tap(platform.KeyR)
	g.Run(1)
	before := g.Loop.Hash()
	if n := displaced(g, p, 10); n != 0 || g.Loop.Hash() == before {
		t.Error("the old world is still running, or the new one is not")
	}
}

func TestRecordingReplays(t *testing.T) {
	var file bytes.Buffer
	c := Config()
	c.Record, c.Seed = &file, 5
	g, _ := start(t, c)
	for i := range 8 {
		point(g, mgl32.Vec2{float32(i) - 3, -1})
		g.Press(platform.MouseLeft)
		g.Run(5)
		point(g, mgl32.Vec2{9, -6})
		g.Run(10)
		g.Tap(platform.MouseRight)
		if i == 2 {
			g.Tap(platform.KeyR) // with a body in hand
		}
		g.Run(5)
		g.Release(platform.MouseLeft)
	}
	want := g.Loop.Hash()
	g.Close()
	if got := enginetest.Replay(t, &file, Config(), Scene()...); got != want {
		t.Errorf("the replay ends in hash %x, want %x", got, want)
	}
}

// The ball's first blow makes and breaks contacts, and the hand a joint.
func TestTheWorldRollsBack(t *testing.T) {
	var hashes [2]uint64
	for i, depth := range []int{0, 3} {
		c := Config()
		c.SyncTest = depth
		g, p := start(t, c)
		point(g, p.bodies[0].pos.Get())
		g.Run(20)
		g.Press(platform.MouseLeft)
		g.Run(1)
		point(g, mgl32.Vec2{9, -6})
		if n := displaced(g, p, 20); n < 10 {
			t.Fatalf("only %d bodies moved", n)
		}
		g.Release(platform.MouseLeft)
		g.Run(5)
		g.Tap(platform.KeyR)
		g.Run(5)
		hashes[i] = g.Loop.Hash()
	}
	if hashes[0] != hashes[1] {
		t.Errorf("the run ends on %x, and rolled back at every tick, on %x", hashes[0], hashes[1])
	}
}
