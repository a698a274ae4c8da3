// Package art holds the game's pictures: sprites that are written as text in
// sprites.txt, and scenery that is painted by code.
package art

import (
	_ "embed" // the program runs from any folder
	"errors"
	"fmt"
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/render"
)

//go:embed sprites.txt
var spritesText string

// Frames are the pictures of one thing. Each has its origin at its feet.
type Frames []render.Sprite

// Loop returns frame n of an animation that repeats.
func (a Frames) Loop(n int) render.Sprite { return a[n%len(a)] }

// Art is every picture that does not depend on the level.
type Art struct {
	Idle, Run Frames
	Jump      Frames // rising, falling

	Lantern, Beacon         Frames // dark, lit
	Ember, Thorns, Mushroom Frames
	Plank, Lift, Plant      Frames
	Font                    Font

	Tree, Glow, Sky render.Sprite
	// Strips, which repeat from side to side.
	Clouds, Peaks, Hills, Woods, Water render.Sprite
}

// Load makes the textures, for a screen of the given size. It needs no window.
func Load(screen image.Point) (*Art, error) {
	sheet, err := parseSheet(spritesText)
	if err != nil {
		return nil, fmt.Errorf("sprites.txt: %w", err)
	}
	sprite := func(name string, img image.Image, filter render.Filter, repeat bool) render.Sprite {
		texture, failed := render.NewTexture(img, render.TextureOptions{Name: name, Filter: filter, Repeat: repeat})
		err = errors.Join(err, failed)
		return render.Sprite{Texture: texture}
	}
	strip := func(name string, img image.Image) render.Sprite {
		s := sprite(name, img, render.FilterPixelArt, true)
		// Twice over, to scroll through. The first and last rows are left out,
		// since the texture repeats downward too and they would blend.
		s.Region = image.Rect(0, 1, 2*StripWidth, img.Bounds().Dy()-1)
		return s
	}
	atlas := sprite("sprites.txt", sheet.image, render.FilterPixelArt, false)
	frames := func(name string, least int) (all Frames) {
		for _, region := range sheet.regions[name] {
			feet := mgl32.Vec2{0.5, 1 - margin/float32(region.Dy())}
			all = append(all, render.Sprite{Texture: atlas.Texture, Region: region, Origin: feet})
		}
		if len(all) < least {
			err = errors.Join(err, fmt.Errorf("sprites.txt: %s has %d frames, and needs %d", name, len(all), least))
		}
		return all
	}
	a := &Art{
		Idle: frames("hero.idle", 1), Run: frames("hero.run", 1), Jump: frames("hero.jump", 2),
		Lantern: frames("lantern", 2), Beacon: frames("beacon", 2),
		Ember: frames("ember", 1), Thorns: frames("thorns", 1), Mushroom: frames("mushroom", 1),
		Plank: frames("plank", 1), Lift: frames("lift", 1), Plant: frames("plant", 1),
		Font: Font{frames("font", len(alphabet))},

		Tree:   sprite("tree", paintTree(), render.FilterPixelArt, false),
		Glow:   sprite("glow", paintGlow(), render.FilterLinear, false),
		Sky:    sprite("sky", paintSky(screen), render.FilterPixelArt, false),
		Clouds: strip("clouds", paintClouds()),
		Peaks:  strip("peaks", paintPeaks()),
		Hills:  strip("hills", paintForest(80, 9, 0x6b4585, 0x96578f)),
		Woods:  strip("woods", paintForest(72, 24, 0x3b3166, 0x574080)),
		Water:  strip("water", paintWater()),
	}
	a.Tree.Origin, a.Glow.Origin = mgl32.Vec2{0.5, 1}, mgl32.Vec2{0.5, 0.5}
	return a, err
}

// Put draws s at its own size, a texel to a unit.
func Put(f *render.Frame, s render.Sprite, at mgl32.Vec2) {
	f.Sprite(s, at, s.Size(), 0, render.White)
}

// Shine adds a round pool of light to the picture.
func (a *Art) Shine(f *render.Frame, center mgl32.Vec2, radius float32, c render.Color) {
	f.SetBlend(render.BlendAdd)
	f.Sprite(a.Glow, center, mgl32.Vec2{2 * radius, 2 * radius}, 0, c)
	f.SetBlend(render.BlendAlpha)
}
