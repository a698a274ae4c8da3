package opengl_test

import (
	"bytes"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/jpeg"
	"image/png"
	"testing"
	"testing/fstest"

	"github.com/isotick/isotick/render"
)

var nearest = render.TextureOptions{Filter: render.FilterNearest}

func TestSpritePlacement(t *testing.T) {
	r := newRig(t, 64, 64)
	q := r.quarters(nearest)
	middle := image.Rect(16, 24, 48, 40)
	for _, c := range []struct {
		name     string
		sprite   render.Sprite
		pos      vec2
		rotation render.Angle
		area     image.Rectangle
		want     []render.Color
	}{
		{"plain", render.Sprite{}, vec2{16, 24}, 0, middle, []render.Color{red, green, blue, white}},
		{"origin", render.Sprite{Origin: vec2{0.5, 1}}, vec2{32, 40}, 0, middle, []render.Color{red, green, blue, white}},
		{"flip x", render.Sprite{FlipX: true}, vec2{16, 24}, 0, middle, []render.Color{green, red, white, blue}},
		{"flip y", render.Sprite{FlipY: true}, vec2{16, 24}, 0, middle, []render.Color{blue, white, red, green}},
		{"region", render.Sprite{Region: image.Rect(1, 0, 2, 2)}, vec2{16, 24}, 0, middle, []render.Color{green, green, white, white}},
		{"quarter turn", render.Sprite{Origin: vec2{0.5, 0.5}}, vec2{32, 32}, 90 * render.Degree, image.Rect(24, 16, 40, 48), []render.Color{blue, red, white, green}},
	} {
		t.Log(c.name)
		c.sprite.Texture = q
		p := r.draw(func(f *render.Frame) {
			f.Clear(grey)
			f.Sprite(c.sprite, c.pos, vec2{32, 16}, c.rotation, white)
		})
		p.wantQuarters(c.area, c.want...)
		p.want(c.area.Min.X, c.area.Min.Y, c.want[0])
		p.want(c.area.Min.X-1, c.area.Min.Y, grey)
		p.want(c.area.Max.X-1, c.area.Max.Y-1, c.want[3])
		p.want(c.area.Max.X-1, c.area.Max.Y, grey)
	}
}

func TestEveryKindOfImage(t *testing.T) {
	r := newRig(t, 16, 16)
	bounds := image.Rect(0, 0, 7, 5) // an odd size
	orange := render.RGB(0xff9933)
	fill := func(img draw.Image, c color.Color) draw.Image {
		draw.Draw(img, img.Bounds(), image.NewUniform(c), image.Point{}, draw.Src)
		return img
	}
	asPNG := func(img image.Image) []byte {
		var file bytes.Buffer
		check(t, png.Encode(&file, img))
		return file.Bytes()
	}
	asJPEG := func(img image.Image) []byte {
		var file bytes.Buffer
		check(t, jpeg.Encode(&file, img, &jpeg.Options{Quality: 100}))
		return file.Bytes()
	}
	show := func(texture *render.Texture, want render.Color) {
		t.Helper()
		p := r.draw(func(f *render.Frame) {
			s := render.Sprite{Texture: texture}
			f.Clear(blue)
			f.Sprite(s, vec2{}, s.Size(), 0, white)
		})
		p.wantQuarters(bounds, want, want, want, want)
		p.want(6, 4, want)
		p.want(7, 4, blue)
	}
	for name, c := range map[string]struct {
		file []byte
		want render.Color
	}{
		"paletted.png":     {asPNG(fill(image.NewPaletted(bounds, palette.WebSafe), orange)), orange},
		"clear-index.png":  {asPNG(image.NewPaletted(bounds, color.Palette{color.NRGBA{R: 255}})), blue},
		"grey.png":         {asPNG(fill(image.NewGray(bounds), grey)), grey},
		"grey16.png":       {asPNG(fill(image.NewGray16(bounds), grey)), grey},
		"alpha.png":        {asPNG(fill(image.NewNRGBA(bounds), red.Fade(0.5))), render.RGB(0x800080)},
		"alpha16.png":      {asPNG(fill(image.NewNRGBA64(bounds), red.Fade(0.5))), render.RGB(0x800080)},
		"colour.jpg":       {asJPEG(fill(image.NewRGBA(bounds), orange)), orange},
		"grey.jpg":         {asJPEG(fill(image.NewGray(bounds), grey)), grey},
		"jpeg-renamed.png": {asJPEG(fill(image.NewRGBA(bounds), orange)), orange},
	} {
		t.Log(name)
		show(must(render.LoadTexture(fstest.MapFS{name: {Data: c.file}}, name, nearest))(t), c.want)
	}

	sheet := image.NewNRGBA(image.Rect(-20, -20, 20, 20))
	fill(sheet, green)
	part := fill(sheet.SubImage(bounds.Add(image.Pt(-3, 9))).(draw.Image), orange)
	show(must(render.NewTexture(part, nearest))(t), orange)
}

func TestTransparentTexelsLeaveNoFringe(t *testing.T) {
	r := newRig(t, 64, 8)
	img := image.NewNRGBA(image.Rect(0, 0, 2, 1))
	copy(img.Pix, []byte{255, 255, 255, 255, 0, 255, 0, 0}) // white beside invisible green
	s := render.Sprite{Texture: must(render.NewTexture(img, render.TextureOptions{}))(t)}
	p := r.draw(func(f *render.Frame) {
		f.Clear(white)
		f.Sprite(s, vec2{}, f.Size(), 0, white)
	})
	for x := range 64 {
		p.want(x, 4, white)
	}
}

func TestAtlasNeighboursDoNotBleed(t *testing.T) {
	r := newRig(t, 48, 48)
	for _, filter := range []render.Filter{render.FilterLinear, render.FilterPixelArt, render.FilterNearest} {
		row := []render.Color{red, red, red}
		atlas := r.texture(render.TextureOptions{Filter: filter}, row, []render.Color{red, green, red}, row)
		p := r.draw(func(f *render.Frame) {
			f.Sprite(render.Sprite{Texture: atlas, Region: image.Rect(1, 1, 2, 2), FlipX: true}, vec2{14.3, 4.6}, vec2{30, 30}, 0.3, white)
		})
		p.want(24, 24, green)
		if b := p.blob(); b.area > 0 {
			t.Errorf("filter %d lets %.1f pixels of red in", filter, b.area)
		}
	}
}

func TestRepeatMipmapsAndWrite(t *testing.T) {
	r := newRig(t, 32, 32)
	tiled := r.quarters(render.TextureOptions{Filter: render.FilterNearest, Repeat: true})
	drawTiled := func(f *render.Frame) {
		f.Sprite(render.Sprite{Texture: tiled, Region: image.Rect(-3, 4, -1, 6)}, vec2{}, f.Size(), 0, white)
	}
	p := r.draw(drawTiled)
	p.wantQuarters(p.Rect, green, red, white, blue)

	check(t, tiled.Write(image.NewGray(image.Rect(5, 5, 6, 6)), image.Pt(1, 1)))
	r.draw(drawTiled).wantQuarters(p.Rect, green, red, black, blue)

	stripes := image.NewGray(image.Rect(0, 0, 256, 256))
	for i := range stripes.Pix {
		stripes.Pix[i] = uint8(i / 2 % 2 * 255)
	}
	far := must(render.NewTexture(stripes, render.TextureOptions{Filter: render.FilterMipmap}))(t)
	p = r.draw(func(f *render.Frame) { f.Sprite(render.Sprite{Texture: far}, vec2{}, vec2{31, 31}, 0, white) })
	for x := range 30 {
		p.want(x, 9, grey)
	}
}

func TestTintAndBlendModes(t *testing.T) {
	r := newRig(t, 32, 16)
	s := r.solid(white)
	tint := render.Color{R: 1, G: 0.5, B: 0, A: 0.5}
	for blend, want := range map[render.Blend]render.Color{
		render.BlendAlpha:    {R: 0.7, G: 0.45, B: 0.2, A: 1},
		render.BlendAdd:      {R: 0.9, G: 0.65, B: 0.4, A: 1},
		render.BlendMultiply: {R: 0.4, G: 0.3, B: 0.2, A: 1},
		render.BlendScreen:   {R: 0.7, G: 0.55, B: 0.4, A: 1},
		render.BlendReplace:  {R: 0.5, G: 0.25, B: 0, A: 1},
	} {
		beneath := render.RGB(0x666666)
		p := r.draw(func(f *render.Frame) {
			f.Clear(beneath)
			f.SetBlend(blend)
			f.Sprite(s, vec2{}, vec2{16, 16}, 0, tint)
			f.Circle(vec2{24, 8}, 7, tint)
		})
		p.want(8, 8, want)
		p.want(24, 8, want)
		p.want(17, 1, beneath) // in the circle's quad, but not in the circle
	}
}

func TestLayersAndScenes(t *testing.T) {
	r := newRig(t, 40, 8)
	s := r.solid(white)
	bar := func(f *render.Frame, layer int, width float32, c render.Color) {
		f.SetLayer(layer)
		f.Sprite(s, vec2{}, vec2{width, 8}, 0, c)
	}
	p := r.draw(func(f *render.Frame) {
		bar(f, 5, 16, red)
		bar(f, -1, 32, blue)
		f.Clear(grey)
		f.SetLayer(2)
		f.Rect(vec2{}, vec2{24, 8}, white)
		bar(f, 2, 24, green)
		f.SetBlend(render.BlendAdd)
		f.BeginScene(r.moment)
		bar(f, -9, 8, black)
	})
	for i, c := range []render.Color{black, red, green, blue, grey} {
		p.want(8*i+4, 4, c)
	}
	check(t, r.renderer.Render(&r.frame))
	if d := p.difference(r.picture()); d != 0 {
		t.Errorf("the same frame rendered again differs by %d", d)
	}
}

// More sprites than 16-bit indices reach, on so many layers that they are regathered.
func TestManySprites(t *testing.T) {
	const side = 150
	r := newRig(t, side, side)
	s := r.solid(white)
	shade := func(x, y int) render.Color { return render.RGB(uint32(x<<16 | y<<8)) }
	for _, layers := range []int{1, 7} {
		p := r.draw(func(f *render.Frame) {
			for i := range side * side {
				f.SetLayer(i % layers)
				f.Sprite(s, vec2{float32(i % side), float32(i / side)}, vec2{1, 1}, 0, shade(i%side, i/side))
			}
		})
		for i := 0; i < side*side && !t.Failed(); i++ {
			p.want(i%side, i/side, shade(i%side, i/side))
		}
	}
}
