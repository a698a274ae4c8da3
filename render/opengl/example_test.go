package opengl_test

import (
	"log"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/desktop"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/render/opengl"
)

// The renderer can be used without the engine, in any window with a GL 4.1 context.
func Example() {
	window, err := desktop.Open(platform.Config{})
	if err != nil {
		log.Fatal(err)
	}
	renderer, err := opengl.New()
	if err != nil {
		log.Fatal(err)
	}
	var f render.Frame
	for !window.State().Closing {
		window.Poll(platform.Poll{})
		f.Begin(render.Screen{}.Fit(window.State().Size, window.State().Framebuffer))
		f.Circle(f.Size().Mul(0.5), 40, render.White)
		if err := renderer.Render(&f); err != nil {
			log.Fatal(err)
		}
		window.Swap()
	}
	renderer.Close()
	if err := window.Close(); err != nil {
		log.Fatal(err)
	}
}
