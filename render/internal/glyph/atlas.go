package glyph

import (
	"errors"
	"image"
	"image/draw"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/vector"

	"github.com/isotick/isotick/render/internal/drawlist"
)

const (
	pageSize = 1024
	// MaxPages bounds a font's textures. When they are full it starts afresh.
	MaxPages = 16
	margin   = 3 // empty texels round a picture, for its soft edge
	maxSize  = 384
)

// Picture is a glyph drawn at one size.
type Picture struct {
	Page     *drawlist.Texture // nil if there is nothing to draw
	Region   drawlist.Region
	Min, Max mgl32.Vec2 // from the pen on the baseline, as fractions of the size
}

type pictureKey struct {
	id         font.GID
	face, size uint16
}

// atlas packs pictures in rows on the last of its pages.
type atlas struct {
	name      string
	pages     []*drawlist.Texture
	pictures  map[pictureKey]Picture
	next      image.Point
	rowHeight int
	raster    vector.Rasterizer
}

// RasterSize returns the size at which to draw glyphs that are shown the given
// number of pixels high. Small ones are drawn at twice that, so that they stay
// sharp between pixels. There are few sizes, so a zoom soon has them all.
func RasterSize(pixels float32) int {
	if pixels <= 32 {
		return max(4, int(2*pixels+0.5))
	}
	size := 80
	for float32(size) < 1.5*pixels && size < maxSize {
		size += size / 4
	}
	return min(size, maxSize)
}

// Picture returns g at a size from RasterSize.
func (f *Font) Picture(g *Glyph, size int) (p Picture, err error) {
	key := pictureKey{g.id, g.face, uint16(size)}
	p, ok := f.atlas.pictures[key]
	if !ok && g.id != font.EmptyGlyph {
		if p, err = f.rasterize(g, size); err == nil {
			f.atlas.pictures[key] = p
		}
	}
	return p, err
}

func (f *Font) rasterize(g *Glyph, size int) (_ Picture, err error) {
	defer f.addWork(drawlist.Now())
	defer survive(&err)
	face := f.faces[g.face]
	outline, ok := face.GlyphDataOutline(g.id)
	if !ok {
		return Picture{}, errors.New("its outline cannot be read")
	}
	if len(outline.Segments) == 0 {
		return Picture{}, nil
	}
	return f.draw(outline, float32(face.Upem()), size)
}

// draw adds an outline, which has em units to its size, to a page.
func (f *Font) draw(outline font.GlyphOutline, em float32, size int) (Picture, error) {
	toTexels := float32(size) / em
	var bounds image.Rectangle
	for _, s := range outline.Segments {
		for _, p := range s.ArgsSlice() {
			x, y := int(math.Floor(float64(p.X*toTexels))), int(math.Floor(float64(-p.Y*toTexels)))
			bounds = bounds.Union(image.Rect(x, y, x+1, y+1).Inset(-margin))
		}
	}
	if longest := max(bounds.Dx(), bounds.Dy()); longest > pageSize {
		if size <= 16 {
			return Picture{}, errors.New("its outline is absurdly large")
		}
		return f.draw(outline, em, size/2)
	}
	raster := &f.atlas.raster
	raster.Reset(bounds.Dx(), bounds.Dy())
	raster.DrawOp = draw.Src
	trace(raster, outline.Segments, toTexels, bounds.Min)

	page, r := f.place(bounds.Size())
	raster.Draw(&image.Alpha{Pix: page.Pix, Stride: pageSize, Rect: image.Rectangle{Max: page.Size}}, r, image.Opaque, image.Point{})
	soften(page, r)
	page.Changed(r)
	// The outermost texels are left out, so that filtering never reaches a neighbour.
	r, bounds = r.Inset(1), bounds.Inset(1)
	scale := 1 / float32(size)
	return Picture{
		Page:   page,
		Region: drawlist.NewRegion(r.Min.X, r.Min.Y, r.Max.X, r.Max.Y),
		Min:    mgl32.Vec2{float32(bounds.Min.X) - 0.5, float32(bounds.Min.Y) - 0.5}.Mul(scale),
		Max:    mgl32.Vec2{float32(bounds.Max.X) - 0.5, float32(bounds.Max.Y) - 0.5}.Mul(scale),
	}, nil
}

// soften averages each 2×2 texels, which moves the picture half a texel right
// and down. Shown at half size, a thin stroke then has the same weight wherever
// it falls, and moving text does not shimmer.
func soften(page *drawlist.Texture, r image.Rectangle) {
	for y := r.Max.Y - 1; y > r.Min.Y; y-- {
		row, above := page.Pix[y*pageSize:], page.Pix[(y-1)*pageSize:]
		for x := r.Max.X - 1; x > r.Min.X; x-- {
			row[x] = byte((int(row[x]) + int(row[x-1]) + int(above[x]) + int(above[x-1]) + 2) / 4)
		}
	}
}

func trace(raster *vector.Rasterizer, segments []font.Segment, scale float32, corner image.Point) {
	for i, s := range segments {
		var x, y [3]float32
		for j, p := range s.Args {
			x[j], y[j] = p.X*scale-float32(corner.X), -p.Y*scale-float32(corner.Y)
		}
		switch s.Op {
		case opentype.SegmentOpMoveTo:
			if i > 0 {
				raster.ClosePath()
			}
			raster.MoveTo(x[0], y[0])
		case opentype.SegmentOpLineTo:
			raster.LineTo(x[0], y[0])
		case opentype.SegmentOpQuadTo:
			raster.QuadTo(x[0], y[0], x[1], y[1])
		case opentype.SegmentOpCubeTo:
			raster.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	raster.ClosePath()
}

// place finds room for a picture.
func (f *Font) place(size image.Point) (*drawlist.Texture, image.Rectangle) {
	a := &f.atlas
	if a.next.X+size.X > pageSize {
		a.next, a.rowHeight = image.Pt(0, a.next.Y+a.rowHeight), 0
	}
	if len(a.pages) == 0 || a.next.Y+size.Y > pageSize {
		if len(a.pages) == MaxPages {
			f.Free()
		}
		page := &drawlist.Texture{Size: image.Pt(pageSize, pageSize), Pix: make([]byte, pageSize*pageSize), Format: drawlist.Coverage}
		drawlist.Own(f, &page.Resource, a.name)
		a.pages = append(a.pages, page)
		a.next, a.rowHeight = image.Point{}, 0
	}
	r := image.Rectangle{a.next, a.next.Add(size)}
	a.next.X, a.rowHeight = r.Max.X, max(a.rowHeight, size.Y)
	return a.pages[len(a.pages)-1], r
}

// Free releases the pictures.
func (f *Font) Free() {
	for _, page := range f.atlas.pages {
		page.Free()
	}
	f.atlas.pages = nil
	clear(f.atlas.pictures)
}
