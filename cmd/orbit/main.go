// Orbit is the 3D sample: lit, nested orbits stepped at only 20 Hz, a mouse-look
// camera that turns every frame, a sun drawn by its own shaders, and motion blur.
package main

import (
	"embed"
	"errors"
	"flag"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/app"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

//go:embed *.frag
var glsl embed.FS

type orbit struct {
	blur    bool
	samples int
	watch   string

	camera    camera
	sky       sky
	rehearsed bool
}

func (o *orbit) Start(t *engine.Tick) error {
	if o.samples < 0 {
		return fmt.Errorf("-msaa is %d: use 0 for none, or a number of samples such as 4", o.samples)
	}
	o.camera = newCamera(mgl32.Vec3{-2.2, 5.2, 15.5}, -14*render.Degree, -22*render.Degree)
	if err := o.sky.build(t); err != nil || o.watch == "" {
		return err
	}
	return errors.Join(o.sky.sun.Watch(o.watch, nil), o.sky.corona.Watch(o.watch, nil))
}

func (o *orbit) Step(t *engine.Tick) { o.sky.step(t) }

func (o *orbit) Update(u *engine.Update) {
	o.camera.update(u)
	if u.Input.Control(platform.KeyB).Pressed() {
		o.blur = !o.blur
	}
}

func (o *orbit) Draw(f *render.Frame) {
	if !o.rehearsed { // Otherwise the first press of B would stop to compile shaders.
		o.rehearsed = true
		f.Rehearse(func(f *render.Frame) { o.draw(f, true) })
	}
	o.draw(f, o.blur)
}

func (o *orbit) draw(f *render.Frame, blur bool) {
	f.Clear(render.RGB(0x060814))
	help := "click: look round     W A S D: fly     B: motion blur is off"
	if blur {
		f.SetShutter(360 * render.Degree)
		help = "click: look round     W A S D: fly     B: motion blur is on"
	}
	f.SetCamera3D(render.Camera3D{Pose: o.camera.pose(f), FOV: 42 * render.Degree, Samples: o.samples})
	o.sky.draw(f)
	f.Text(help, mgl32.Vec2{24, f.Size()[1] - 36}, 15, render.RGB(0xaab4d4))
}

func (o *orbit) State(s *engine.State) {
	s.Keep("planets", &o.sky.planets)
	s.Keep("belt", &o.sky.belt)
}

func (o *orbit) Hash(h *engine.Hash) { o.sky.hash(h) }

func main() {
	o := &orbit{}
	flag.BoolVar(&o.blur, "blur", false, "start with motion blur")
	flag.IntVar(&o.samples, "msaa", 4, "`samples` a pixel; 0 for no multisampling")
	flag.StringVar(&o.watch, "watch", "", "reload the shaders when they are saved in this `folder`, such as cmd/orbit")
	app.Main(engine.Config{Title: "orbit", StepRate: timing.Hz(20)}, o)
}
