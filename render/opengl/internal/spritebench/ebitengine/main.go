// Ebitengine is the sprite benchmark's rival. It reads a scene from standard
// input and writes its timings to standard output, both by gob. It is a module
// of its own, so that no game depends on it.
package main

import (
	"encoding/gob"
	"image"
	"log"
	"os"
	"runtime"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
)

type scene struct {
	Window         image.Point
	Side           float32
	Image          *image.RGBA
	Sprites        []struct{ X, Y, Angle, DX, DY, Turn float32 }
	Warmup, Frames int
}

type result struct {
	Whole, Game []time.Duration
	Allocs      []uint64
}

// game moves and draws the sprites once a frame. It does not interpolate, as
// Ebitengine games do not.
type game struct {
	scene
	result
	texture *ebiten.Image
	frame   int
	start   time.Time
	spent   time.Duration // in Update and Draw
	memory  runtime.MemStats
}

func (g *game) Update() error {
	whole, mallocs := time.Since(g.start), g.memory.Mallocs
	runtime.ReadMemStats(&g.memory)
	if g.frame++; g.frame > g.Warmup+1 {
		g.Whole, g.Game, g.Allocs = append(g.Whole, whole), append(g.Game, g.spent), append(g.Allocs, g.memory.Mallocs-mallocs)
	}
	if len(g.Whole) == g.Frames {
		return ebiten.Termination
	}
	g.start = time.Now()
	width, height := float32(g.Window.X), float32(g.Window.Y)
	for i := range g.Sprites {
		s := &g.Sprites[i]
		s.X, s.Y, s.Angle = wrapped(s.X+s.DX, width), wrapped(s.Y+s.DY, height), s.Angle+s.Turn
	}
	g.spent = time.Since(g.start)
	return nil
}

func wrapped(v, limit float32) float32 {
	switch {
	case v < 0:
		return v + limit
	case v > limit:
		return v - limit
	}
	return v
}

func (g *game) Draw(screen *ebiten.Image) {
	start := time.Now()
	texels := float64(g.Image.Rect.Dx())
	var centered ebiten.GeoM
	centered.Translate(-texels/2, -texels/2)
	centered.Scale(float64(g.Side)/texels, float64(g.Side)/texels)
	options := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear}
	for i := range g.Sprites {
		s := &g.Sprites[i]
		options.GeoM = centered
		options.GeoM.Rotate(float64(s.Angle))
		options.GeoM.Translate(float64(s.X), float64(s.Y))
		screen.DrawImage(g.texture, &options)
	}
	g.spent += time.Since(start)
}

func (g *game) Layout(int, int) (int, int) { return g.Window.X, g.Window.Y }

func main() {
	var g game
	if err := gob.NewDecoder(os.Stdin).Decode(&g.scene); err != nil {
		log.Fatal("reading the scene: ", err)
	}
	g.texture = ebiten.NewImageFromImage(g.Image)
	ebiten.SetWindowSize(g.Window.X, g.Window.Y)
	ebiten.SetVsyncEnabled(false)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	if err := ebiten.RunGame(&g); err != nil {
		log.Fatal(err)
	}
	if err := gob.NewEncoder(os.Stdout).Encode(g.result); err != nil {
		log.Fatal(err)
	}
}
