package drawlist

import (
	"encoding/binary"
	"image"
	"slices"
	"sync"
)

// Filter is how a texture is sampled.
type Filter uint8

// The filters, in the order of their public names.
const (
	FilterLinear Filter = iota
	FilterMipmap
	FilterPixelArt
	FilterNearest
	Filters // how many there are
)

// Format is the layout of a texture's pixels.
type Format uint8

// The formats.
const (
	RGBA     Format = iota // premultiplied
	Coverage               // a byte a texel, read as premultiplied white
	Drawn                  // a render target: there are no pixels here
)

// Texture is an image, top row first.
type Texture struct {
	Resource
	Size   image.Point
	Format Format
	Filter Filter
	Repeat bool

	// Pixels guards the rest until the texture is first drawn, since a back end may
	// be copying it while the goroutine that made it is still writing.
	Pixels  sync.Mutex
	Pix     []byte
	Rows    []uint64 // the Version at which each row last changed
	Smaller *Texture // the next mipmap, of half the size, or nil
	Holes   bool     // whether some texel of an RGBA texture may be less than opaque
	version uint64
}

// Version counts the calls of Changed.
func (t *Texture) Version() uint64 { return t.version }

// Changed notes that a part of Pix has been written, and brings the mipmaps up to
// date. A driver could make those, but only all at once, and in the middle of a frame.
func (t *Texture) Changed(part image.Rectangle) {
	t.Holes = t.Holes && part.Size() != t.Size
	for y := part.Min.Y; y < part.Max.Y && t.Format == RGBA && !t.Holes; y++ {
		t.Holes = hasHoles(t.Pix[4*(y*t.Size.X+part.Min.X):][:4*part.Dx()])
	}
	t.version++
	for level := t; level != nil; level = level.Smaller {
		if level.Rows == nil {
			level.Rows = slices.Repeat([]uint64{t.version}, level.Size.Y)
		}
		for y := part.Min.Y; y < part.Max.Y; y++ {
			level.Rows[y] = t.version
		}
		if t.Filter == FilterMipmap && level.Size != image.Pt(1, 1) {
			part = level.shrink(part)
		}
	}
}

func hasHoles(pix []byte) bool {
	for alpha := 3; alpha < len(pix); alpha += 4 {
		if pix[alpha] != 255 {
			return true
		}
	}
	return false
}

// shrink filters a part of t into the next mipmap, as a driver does, and returns the
// part of that which has changed.
func (t *Texture) shrink(part image.Rectangle) image.Rectangle {
	size := image.Pt(max(t.Size.X/2, 1), max(t.Size.Y/2, 1))
	if t.Smaller == nil {
		t.Smaller = &Texture{Size: size, Pix: make([]byte, 4*size.X*size.Y)}
	}
	// A texel's four bytes are spread out over 64 bits, so that one sum mixes them all.
	const lanes, half = 0x00ff00ff00ff00ff, 0x0080008000800080
	texel := func(x, y int) uint64 {
		v := uint64(binary.LittleEndian.Uint32(t.Pix[4*(min(y, t.Size.Y-1)*t.Size.X+min(x, t.Size.X-1)):]))
		return (v | v<<24) & lanes
	}
	part = image.Rectangle{part.Min.Div(2), part.Max.Div(2)}.Inset(-1).Intersect(image.Rectangle{Max: size})
	for y := part.Min.Y; y < part.Max.Y; y++ {
		top, down := between(y, t.Size.Y)
		for x := part.Min.X; x < part.Max.X; x++ {
			left, across := between(x, t.Size.X)
			upper := texel(left, top)*(16-across) + texel(left+1, top)*across
			lower := texel(left, top+1)*(16-across) + texel(left+1, top+1)*across
			v := (upper*(16-down) + lower*down + half) >> 8 & lanes
			binary.LittleEndian.PutUint32(t.Smaller.Pix[4*(y*size.X+x):], uint32(v|v>>24))
		}
	}
	return part
}

// between finds the centre of a mipmap's texel i on a side of the larger image: it
// is some sixteenths of the way from the centre of one texel to that of the next.
func between(i, side int) (texel int, sixteenths uint64) {
	at := 32*i + 8
	if side%2 == 1 && side > 1 {
		at += (16*i + 8) / (side / 2)
	}
	return at / 16, uint64(at % 16)
}
