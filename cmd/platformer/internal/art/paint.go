package art

import (
	"image"
	"image/color"
	"math"
)

// StripWidth is the distance after which a strip of scenery repeats.
const StripWidth = 512

// An ink is an opaque colour 0xRRGGBB, or none.
type ink uint32

const none ink = 0

// paint makes an image from the ink that pixel gives for each point.
func paint(width, height int, pixel func(x, y int) ink) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			if c := pixel(x, y); c != none {
				img.SetNRGBA(x, y, color.NRGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), 0xff})
			}
		}
	}
	return img
}

// Noise returns a number from 0 up to 1 that looks random, and is always the
// same for one point. It scatters things without a random source.
func Noise(x, y int) float64 {
	h := uint32(x)*0x2c9277b5 + uint32(y)*0x5f356495 + 0x3779b1
	h = (h ^ h>>15) * 0x6d2b79f5
	h = (h ^ h>>13) * 0x297a2d39
	return float64(h^h>>16) / (1 << 32)
}

// ridge is a line of slopes from 0 to 1, with a corner every so many pixels,
// that repeats with the strips.
func ridge(x, every, seed int) float64 {
	x += StripWidth
	corner, corners := x/every, StripWidth/every
	from, to := Noise(corner%corners, seed), Noise((corner+1)%corners, seed)
	return from + (to-from)*float64(x%every)/float64(every)
}

// wave is a sine wave that fits a strip a whole number of times.
func wave(x, times int) float64 { return math.Sin(2 * math.Pi * float64(x*times) / StripWidth) }

// shade picks one of a run of inks, for a level from 0 to 1, with a chequered
// band where two of them meet.
func shade(x, y int, level float64, inks ...ink) ink {
	n := level*float64(len(inks)) + 0.3*(float64((x+y)&1)-0.5)
	return inks[min(max(int(n), 0), len(inks)-1)]
}

func distance(x, y int, to image.Point) float64 { return math.Hypot(float64(x-to.X), float64(y-to.Y)) }

func paintSky(size image.Point) image.Image {
	sun := image.Pt(size.X*3/4, size.Y*9/16)
	return paint(size.X, size.Y, func(x, y int) ink {
		away := distance(x, y, sun)
		level := float64(y)/float64(size.Y)*1.22 + 0.22*math.Exp(-away/60)
		switch {
		case away < 19.5:
			return 0xfff1c2
		case level < 0.34 && Noise(x, y) < 0.02*(0.34-level):
			return shade(0, 0, Noise(y, x), 0x7d6fb3, 0xb3a3dc, 0xfff8e6)
		}
		return shade(x, y, level, 0x251f52, 0x2f2660, 0x3e2e70, 0x53367d, 0x6e3f87, 0x8d488b,
			0xb0548b, 0xd06587, 0xe97d80, 0xf8997b, 0xffb680, 0xffd293)
	})
}

func paintClouds() image.Image {
	return paint(StripWidth, 62, func(x, y int) ink {
		// Four banks, each with a flat base and a top that comes and goes.
		for bank := range 4 {
			above := 15*(bank+1) - y
			height := 17*ridge(x+bank*90, 64, bank+20) + 4*ridge(x, 8, bank) - 12
			if above < 0 || float64(above) >= height {
				continue
			}
			if above < 2 {
				return shade(0, 0, float64(bank)/4, 0x9a5596, 0xc56a94, 0xf08f8c, 0xffc095)
			}
			return shade(0, 0, float64(bank)/4, 0x5c3d85, 0x7e4890, 0xa75692, 0xd4728d)
		}
		return none
	})
}

func paintPeaks() image.Image {
	skyline := func(x int) float64 { return 2 + 36*ridge(x, 32, 7) + 9*ridge(x, 16, 2) + 3*ridge(x, 4, 3) }
	return paint(StripWidth, 104, func(x, y int) ink {
		depth := float64(y) - skyline(x)
		if depth < 0 {
			return none
		}
		// Slopes that face the sun catch its light.
		if from := x + int(depth/2); skyline(from+4)-skyline(from-4) > depth/5 {
			return 0xc9739a
		}
		return shade(x, y, float64(y-20)/60, 0x8f5494, 0x9c5a95, 0xad6496, 0xc07196)
	})
}

// paintForest paints rolling hills, under pines of up to the given height.
func paintForest(height, pine int, body, mist ink) image.Image {
	spacing := 4 << (pine / 16)
	ground := func(x int) float64 { return float64(pine) + 14 + 7*wave(x+pine*9, 2) + 4*wave(x, 5) }
	return paint(StripWidth, height, func(x, y int) ink {
		inside := float64(y) > ground(x)
		for n := x/spacing - 2; n <= x/spacing+2; n++ {
			tree := (n + StripWidth) % (StripWidth / spacing)
			trunk := n*spacing + int(Noise(tree, 1)*float64(spacing))
			down := y - int(ground(trunk)-float64(pine)*(0.4+0.6*Noise(tree, pine)))
			reach := (down + 2*(down%4)) / 4 // in tiers
			inside = inside || Noise(tree, 2) < 0.75 && down >= 0 && max(x-trunk, trunk-x) <= min(reach, spacing)
		}
		if !inside {
			return none
		}
		return shade(x, y, float64(y)/float64(height), body, body, body, (body&0xfefefe+mist&0xfefefe)/2, mist)
	})
}

func paintWater() image.Image {
	return paint(StripWidth, 34, func(x, y int) ink {
		depth := float64(y) - 3.5 - wave(x, 16) - 0.6*wave(x, 27)
		switch {
		case depth < 0:
			return none
		case depth < 1:
			return 0xffd9b8
		case y%3 == 0 && ridge(x+y*13, 8, y) > 0.72+depth/120:
			return shade(0, 0, depth/24, 0xf09a96, 0xb06f9f, 0x6f5a9e)
		}
		return shade(x, y, depth/26, 0x6a5ca8, 0x4c4891, 0x393777, 0x2a285c)
	})
}

func paintTree() image.Image {
	// Clumps of leaves, the nearest first, each lit from the top right.
	clumps := [...]struct{ x, y, radius int }{{24, 27, 9}, {12, 28, 9}, {35, 27, 9}, {16, 17, 10}, {31, 16, 10}, {23, 11, 9}}
	return paint(48, 56, func(x, y int) ink {
		for _, c := range clumps {
			radius, rough := float64(c.radius), 2*Noise(x/2, y/2)
			if distance(x, y, image.Pt(c.x, c.y))+rough < radius+1 {
				fromLight := distance(x, y, image.Pt(c.x+4, c.y-6)) + 2*rough + float64(y)/8
				return shade(0, 0, fromLight/(2.3*radius), 0xffc56e, 0xf59a56, 0xdc6a50, 0xa8465a, 0x73345a)
			}
		}
		if across, half := x-24+(56-y)/12, 2+max(y-50, 0)/2; y > 30 && -half <= across && across <= half {
			return shade(0, 0, float64(across+half)/float64(2*half+1), 0x33203f, 0x4d2d44, 0x7a4a48)
		}
		return none
	})
}

func paintGlow() image.Image {
	const radius = 32
	img := image.NewAlpha(image.Rect(0, 0, 2*radius+1, 2*radius+1))
	for i := range img.Pix {
		near := max(1-distance(i%img.Stride, i/img.Stride, image.Pt(radius, radius))/radius, 0)
		img.Pix[i] = uint8(255 * near * near)
	}
	return img
}
