// Swarm draws many turning, textured sprites, stepped at 30 Hz and all
// interpolated. Each flies its own ellipse, and together they make a spiral.
package main

import (
	"flag"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/app"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

const (
	maxSprites = 4_000_000
	radius     = 640  // of the swarm
	roundness  = 0.62 // an ellipse's short axis over its long one
)

type dart struct {
	pos     render.Smooth[mgl32.Vec2]
	heading render.Smooth[render.Angle]

	axis        mgl32.Vec2 // the long one of its ellipse
	phase, rate float64    // radians round it, and radians a second
	tint        render.Color
}

type swarm struct {
	count int
	size  float64

	sprite  render.Sprite
	darts   []dart
	turn    render.Smooth[render.Angle] // of the camera
	zoom    render.Smooth[float32]
	blur    bool
	caption string

	rehearsed bool
}

func (s *swarm) Start(t *engine.Tick) error {
	if s.count < 1 || s.count > maxSprites {
		return fmt.Errorf("-n is %d: use 1 to %d", s.count, maxSprites)
	}
	if !(s.size > 0 && s.size <= 1024) {
		return fmt.Errorf("-sprite is %g: use more than 0, and up to 1024", s.size)
	}
	texture, err := render.NewTexture(dartImage(), render.TextureOptions{Name: "dart", Filter: render.FilterMipmap})
	if err != nil {
		return err
	}
	s.sprite = render.Sprite{Texture: texture, Origin: mgl32.Vec2{0.5, 0.5}}
	s.caption = fmt.Sprintf("%d sprites", s.count)
	s.turn.Set(t.N, 0)
	s.zoom.Set(t.N, 1)

	// Their light adds up, so the more they cover, the fainter each is.
	opacity := mgl32.Clamp(float32(1e6/(float64(s.count)*s.size*s.size)), 0.02, 1)
	s.darts = make([]dart, s.count)
	for i := range s.darts {
		out := 0.04 + 0.96*math.Pow(t.Rand.Float64(), 0.8)
		sin, cos := math.Sincos(6*out + 0.13*t.Rand.NormFloat64()) // twisting the ellipses makes the arms
		s.darts[i] = dart{
			axis:  mgl32.Vec2{float32(cos), float32(sin)}.Mul(float32(out * radius)),
			phase: 2 * math.Pi * t.Rand.Float64(),
			rate:  (0.12 + 0.08*t.Rand.Float64()) / (out + 0.1),
			tint:  palette(float32(out + 0.06*t.Rand.NormFloat64())).Fade(opacity),
		}
		s.darts[i].fly(t.N, 0)
	}
	return nil
}

func (d *dart) fly(tick timing.Tick, seconds float32) {
	d.phase += d.rate * float64(seconds)
	sin, cos := math.Sincos(d.phase)
	short := mgl32.Vec2{-d.axis[1], d.axis[0]}.Mul(roundness)
	ahead := short.Mul(float32(cos)).Sub(d.axis.Mul(float32(sin)))
	d.pos.Set(tick, d.axis.Mul(float32(cos)).Add(short.Mul(float32(sin))))
	d.heading.Set(tick, render.Angle(math.Atan2(float64(ahead[1]), float64(ahead[0]))))
}

func (s *swarm) Step(t *engine.Tick) {
	for i := range s.darts {
		s.darts[i].fly(t.N, t.DT)
	}
	s.turn.Set(t.N, s.turn.Get()-render.Angle(t.DT)*2*render.Degree)
	s.zoom.Set(t.N, mgl32.Clamp(s.zoom.Get()*float32(math.Pow(1.15, float64(t.Input.Wheel()[1]))), 0.25, 16))
}

func (s *swarm) Update(u *engine.Update) {
	if u.Input.Control(platform.KeyB).Pressed() {
		s.blur = !s.blur
	}
	if u.Input.Control(platform.KeyEscape).Pressed() {
		u.Quit()
	}
}

func (s *swarm) Draw(f *render.Frame) {
	if !s.rehearsed { // Otherwise the first press of B would stop to compile shaders.
		s.rehearsed = true
		f.Rehearse(func(f *render.Frame) { s.draw(f, s.darts[:1], true) })
	}
	s.draw(f, s.darts, s.blur)
}

func (s *swarm) draw(f *render.Frame, darts []dart, blur bool) {
	f.Clear(render.RGB(0x080a18))
	if blur {
		f.SetShutter(360 * render.Degree)
	}
	zoom := s.zoom.At(f)
	f.Moving(render.Motion{Turn: s.turn.Delta(f), Grow: s.zoom.Delta(f) / zoom})
	f.SetCamera(render.Camera{Zoom: zoom, Rotation: s.turn.At(f)})
	f.SetBlend(render.BlendAdd)
	size := mgl32.Vec2{float32(s.size), float32(s.size)}
	for i := range darts {
		d := &darts[i]
		if blur {
			f.Moving(render.Motion{Move: d.pos.Delta(f), Turn: d.heading.Delta(f)})
		}
		f.Sprite(s.sprite, d.pos.At(f), size, d.heading.At(f), d.tint)
	}

	f.ResetCamera()
	f.SetBlend(render.BlendAlpha)
	label(f, s.caption, mgl32.Vec2{24, 20}, 24)
	label(f, "wheel: zoom     B: motion blur     F3: timing", mgl32.Vec2{24, f.Size()[1] - 40}, 15)
}

func label(f *render.Frame, text string, pos mgl32.Vec2, size float32) {
	margin := mgl32.Vec2{10, 6}
	f.RoundRect(pos.Sub(margin), f.Font().Measure(text, size).Add(margin.Mul(2)), 8, render.RGB(0x161a30).Fade(0.9))
	f.Text(text, pos, size, render.RGB(0xdde4fa))
}

func (s *swarm) State(state *engine.State) {
	state.Keep("darts", &s.darts)
	state.Keep("turn", &s.turn)
	state.Keep("zoom", &s.zoom)
}

func (s *swarm) Hash(h *engine.Hash) {
	h.Float32(float32(s.turn.Get()), s.zoom.Get())
	for i := range s.darts {
		h.Vec2(s.darts[i].pos.Get())
	}
}

func main() {
	s := &swarm{}
	flag.IntVar(&s.count, "n", 10_000, "the number of sprites")
	flag.Float64Var(&s.size, "sprite", 11, "a sprite's side, in `pixels`")
	app.Main(engine.Config{Title: "swarm", StepRate: timing.Hz(30)}, s)
}
