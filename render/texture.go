package render

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/draw"
	_ "image/jpeg" // for LoadTexture
	_ "image/png"  // for LoadTexture
	"io/fs"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// MaxTextureSize is the longest side of a texture or a target: the most that
// every OpenGL 4.1 driver takes.
const MaxTextureSize = 16384

// Filter is how a texture looks when it is not drawn pixel for pixel.
type Filter uint8

// The filters.
const (
	FilterLinear   Filter = iota // smooth
	FilterMipmap                 // smooth, and does not sparkle when much reduced
	FilterPixelArt               // square texels, whose edges move by fractions of a pixel
	FilterNearest                // square texels, whose edges snap to pixels
)

// TextureOptions are the choices made with a texture or a target.
type TextureOptions struct {
	Name   string // for errors; zero: the file's name, or the size
	Filter Filter
	Repeat bool // tile the image beyond its edges
}

// Texture is an image to draw with. It needs no window. The loop has it copied
// to the GPU soon after it is made, so that it is ready when it is first drawn.
type Texture struct {
	_ struct{} `state:"resource"` // State refers to it, and never copies it.

	data *drawlist.Texture // nil once freed
	name string
	size image.Point
}

// NewTexture copies any image. The texture's top left is (0, 0), whatever the
// image's bounds.
func NewTexture(img image.Image, opts TextureOptions) (*Texture, error) {
	if img == nil {
		return nil, errors.New("render: NewTexture: the image is nil")
	}
	t, err := newTexture("texture", img.Bounds().Size(), opts)
	if err != nil {
		return nil, err
	}
	t.data.Pix = make([]byte, 4*t.size.X*t.size.Y)
	t.copy(img, image.Point{})
	return t, nil
}

// LoadTexture reads a PNG or a JPEG, whichever the file's content says it is.
// An image that is too large is refused before it is decoded. Colour profiles
// and EXIF orientation are ignored.
func LoadTexture(fsys fs.FS, name string, opts TextureOptions) (*Texture, error) {
	opts.Name = cmp.Or(opts.Name, name)
	file, err := readFile(fsys, "texture", name)
	if err != nil {
		return nil, err
	}
	config, format, err := image.DecodeConfig(bytes.NewReader(file))
	if errors.Is(err, image.ErrFormat) {
		return nil, fmt.Errorf("render: texture %q is not a PNG or a JPEG", name)
	}
	var img image.Image
	if err == nil {
		if err := checkSize(fmt.Sprintf("texture %q", name), image.Pt(config.Width, config.Height)); err != nil {
			return nil, err
		}
		img, _, err = image.Decode(bytes.NewReader(file))
	}
	if err != nil {
		return nil, fmt.Errorf("render: texture %q is a damaged or unsupported %s file: %w", name, format, err)
	}
	return NewTexture(img, opts)
}

func checkSize(name string, size image.Point) error {
	if min(size.X, size.Y) < 1 || max(size.X, size.Y) > MaxTextureSize {
		return fmt.Errorf("render: %s is %d×%d: each side must be 1 to %d", name, size.X, size.Y, MaxTextureSize)
	}
	return nil
}

func newTexture(what string, size image.Point, opts TextureOptions) (*Texture, error) {
	name := fmt.Sprintf("%s %q", what, opts.Name)
	if opts.Name == "" {
		name = fmt.Sprintf("%s (unnamed, %d×%d)", what, size.X, size.Y)
	}
	if err := checkSize(name, size); err != nil {
		return nil, err
	}
	if opts.Filter >= Filter(drawlist.Filters) {
		return nil, fmt.Errorf("render: %s: there is no filter %d", name, opts.Filter)
	}
	data := &drawlist.Texture{Size: size, Filter: drawlist.Filter(opts.Filter), Repeat: opts.Repeat}
	t := &Texture{data: data, name: name, size: size}
	drawlist.Own(t, &data.Resource, name)
	return t, nil
}

func (t *Texture) copy(img image.Image, at image.Point) {
	defer t.data.Announce(drawlist.News{Texture: t.data})
	t.data.Pixels.Lock()
	defer t.data.Pixels.Unlock()
	part := image.Rectangle{at, at.Add(img.Bounds().Size())}
	dst := &image.RGBA{Pix: t.data.Pix, Stride: 4 * t.size.X, Rect: image.Rectangle{Max: t.size}}
	draw.Draw(dst, part, img, img.Bounds().Min, draw.Src)
	t.data.Changed(part)
}

// Size returns the texture's size in texels.
func (t *Texture) Size() image.Point { return t.size }

// Write replaces the part of the texture whose top left is at with img. All of
// a frame's calls see the texture as it is when the frame is rendered.
// The renderer then copies those rows again.
func (t *Texture) Write(img image.Image, at image.Point) error {
	if err := t.usable(); err != nil {
		return fmt.Errorf("render: Texture.Write: %w", err)
	}
	if t.data.Format == drawlist.Drawn {
		return fmt.Errorf("render: Texture.Write: %s can only be drawn into", t.name)
	}
	if img == nil {
		return errors.New("render: Texture.Write: the image is nil")
	}
	if r := (image.Rectangle{at, at.Add(img.Bounds().Size())}); !r.In(image.Rectangle{Max: t.size}) {
		return fmt.Errorf("render: Texture.Write: %v is outside %s, which is %d×%d", r, t.name, t.size.X, t.size.Y)
	}
	t.copy(img, at)
	return nil
}

// Free releases the texture's memory, and the renderer's copy after the next
// frame. Calls already made still draw; later ones are errors. A resource that
// is dropped without Free is freed when the garbage collector finds it.
func (t *Texture) Free() {
	if !t.Freed() {
		t.data.Free()
		t.data = nil
	}
}

// optional returns the data of a texture that may be nil, for white.
func (t *Texture) optional() (*drawlist.Texture, error) {
	if t == nil {
		return nil, nil
	}
	return t.data, t.usable()
}
