package render

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io/fs"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/image/font/gofont/gomono"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func second[T any](_ T, err error) error { return err }

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error is %q, want it to have %q", err, part)
		}
	}
}

func sampleImages(t testing.TB) (asPNG, asJPEG []byte) {
	img := image.NewGray(image.Rect(0, 0, 19, 11))
	for i := range img.Pix {
		img.Pix[i] = uint8(i * i)
	}
	var a, b bytes.Buffer
	check(t, png.Encode(&a, img))
	check(t, jpeg.Encode(&b, img, nil))
	return a.Bytes(), b.Bytes()
}

func loadTexture(file []byte) error {
	return second(LoadTexture(fstest.MapFS{"art/hero.png": {Data: file}}, "art/hero.png", TextureOptions{}))
}

func loadFont(file []byte) (*Font, error) {
	return LoadFont(fstest.MapFS{"art/title.ttf": {Data: file}}, "art/title.ttf")
}

func TestTruncatedFilesAreNamed(t *testing.T) {
	asPNG, asJPEG := sampleImages(t)
	for _, file := range [][]byte{asPNG, asJPEG} {
		check(t, loadTexture(file))
		for n := range len(file) {
			wantError(t, loadTexture(file[:n]), `"art/hero.png"`)
		}
	}
	for n := 0; n < len(gomono.TTF)-4; n += 1 + n/8 {
		wantError(t, second(loadFont(gomono.TTF[:n])), `"art/title.ttf"`)
	}
	wantError(t, second(loadFont(gomono.TTF[:len(gomono.TTF)-5])), "cut short")
}

func TestMislabelledFilesAreNamed(t *testing.T) {
	asPNG, _ := sampleImages(t)
	page := []byte("<!DOCTYPE html><title>404 Not Found</title>")
	for _, file := range [][]byte{page, gomono.TTF, []byte("GIF89a\x01\x00\x01\x00\x00\x00\x00;"), bytes.ReplaceAll(asPNG, []byte("\r\n"), []byte("\n"))} {
		wantError(t, loadTexture(file), `"art/hero.png" is not a PNG or a JPEG`)
	}
	wantError(t, loadTexture(nil), "art/hero.png", "empty")
	for _, file := range [][]byte{page, asPNG} {
		wantError(t, second(loadFont(file)), "art/title.ttf", "not a TTF or an OTF")
	}
	wantError(t, second(loadFont(append([]byte("wOF2"), page...))), "art/title.ttf", "web font")
	wantError(t, second(LoadShader(fstest.MapFS{"a.frag": {Data: asPNG}}, "", "a.frag")), `"a.frag" is not UTF-8 text`)

	folder := fstest.MapFS{"art/x": {}}
	wantError(t, second(LoadTexture(folder, "art", TextureOptions{})), `"art"`)
	wantError(t, second(LoadFont(nil, "a.ttf")), `"a.ttf"`)
	wantError(t, second(LoadShader(folder, "", "")), "neither")
	if _, err := LoadShader(folder, "gone.vert", ""); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}

func TestHugeImageIsRefusedBeforeDecoding(t *testing.T) {
	file, _ := sampleImages(t)
	header := file[12:29] // the IHDR chunk's type and data
	binary.BigEndian.PutUint32(header[4:], MaxTextureSize+1)
	binary.BigEndian.PutUint32(header[8:], 9000)
	binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(header))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	wantError(t, loadTexture(file), "art/hero.png", "16385×9000", "16384")
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 1<<20 {
		t.Errorf("refusing it took %d bytes", used)
	}
}

func TestDamagedFontsDoNotPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var loaded, refused int
	for round := range 150 {
		file := bytes.Clone(gomono.TTF)
		for range 1 + round*round/15 {
			file[random.IntN(len(file))] = byte(random.Uint32())
		}
		font, err := loadFont(file)
		if err == nil {
			loaded++
			f := newFrame()
			f.SetFont(font)
			f.Text("The quick brown fox, Éñ 0123", vec2{}, 10, White)
			err = f.Err()
		}
		if err != nil {
			refused++
			wantError(t, err, "art/title.ttf")
		}
	}
	if loaded == 0 || refused == 0 {
		t.Errorf("%d fonts loaded and %d were refused: the damage should give both", loaded, refused)
	}
}

func TestBadResources(t *testing.T) {
	small := image.NewGray(image.Rect(0, 0, 2, 2))
	wantError(t, second(NewTexture(nil, TextureOptions{})), "nil")
	wantError(t, second(NewTexture(&image.Gray{}, TextureOptions{Name: "sky"})), `"sky" is 0×0`)
	wantError(t, second(NewTexture(image.Black, TextureOptions{})), "each side must be") // it has no end
	wantError(t, second(NewTexture(small, TextureOptions{Filter: 9})), "no filter 9")
	wantError(t, second(NewTarget(5, -1, TextureOptions{Name: "map"})), `target "map" is 5×-1`)
	wantError(t, must(NewTexture(small, TextureOptions{Name: "sky"})).Write(small, image.Pt(1, 0)), `outside texture "sky"`)
	wantError(t, must(NewTarget(2, 2, TextureOptions{})).Texture().Write(small, image.Point{}), "only be drawn into")
	wantError(t, must(NewShader("wave", "", "x")).Watch(t.TempDir(), nil), `shader "wave"`, "wave.frag")
	wantError(t, must(NewShader("wave", "", "x")).Watch("load_test.go", nil), `shader "wave"`, "load_test.go")

	three := make([]vec3, 3)
	for want, g := range map[string]Geometry{
		"no triangles":                      {},
		"2 corners":                         {Positions: three[:2]},
		"3, at Indices[2], is out of range": {Positions: three, Indices: []uint32{0, 1, 3}},
		"2 Normals for 3":                   {Positions: three, Normals: three[:2]},
		"1 UVs for 3":                       {Positions: three, UVs: make([]vec2, 1)},
		"4 Colors for 3":                    {Positions: three, Colors: make([]Color, 4)},
		"vertex 1: a number is NaN":         {Positions: []vec3{{}, {float32(math.Inf(1))}, {}}, Normals: three},
	} {
		wantError(t, second(NewMesh("ship", g)), `mesh "ship"`, want)
	}
}

func TestDamageToAnyByteOfAnImageDoesNotPanic(t *testing.T) {
	asPNG, asJPEG := sampleImages(t)
	for _, sound := range [][]byte{asPNG, asJPEG} {
		refused := 0
		for i := range sound {
			for _, flip := range []byte{0x01, 0x82} {
				file := bytes.Clone(sound)
				file[i] ^= flip
				if err := loadTexture(file); err != nil {
					refused++
					wantError(t, err, `"art/hero.png"`)
				}
			}
		}
		if refused == 0 {
			t.Error("no damage was found")
		}
	}
}

func TestTexturesHoldWhatUnusualImagesShow(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	bounds := image.Rect(1, 3, 12, 10)
	cmyk, alpha, video := image.NewCMYK(bounds), image.NewAlpha16(bounds), image.NewNYCbCrA(bounds, image.YCbCrSubsampleRatio420)
	photo, coarse := image.NewYCbCr(bounds, image.YCbCrSubsampleRatio420), image.NewYCbCr(bounds, image.YCbCrSubsampleRatio410)
	for _, plane := range [][]byte{cmyk.Pix, alpha.Pix, video.Y, video.Cb, video.Cr, video.A, photo.Y, photo.Cb, photo.Cr, coarse.Y, coarse.Cb, coarse.Cr} {
		must(random.Read(plane))
	}
	for _, whole := range []interface {
		SubImage(image.Rectangle) image.Image
	}{cmyk, alpha, video, photo, coarse} {
		for _, part := range []image.Rectangle{bounds, image.Rect(4, 5, 9, 8), image.Rect(11, 9, 12, 10)} {
			img := whole.SubImage(part)
			pix := must(NewTexture(img, TextureOptions{})).data.Pix
			for i := range part.Dx() * part.Dy() {
				want := color.RGBAModel.Convert(img.At(part.Min.X+i%part.Dx(), part.Min.Y+i/part.Dx())).(color.RGBA)
				if got := (color.RGBA{pix[4*i], pix[4*i+1], pix[4*i+2], pix[4*i+3]}); got != want {
					t.Fatalf("texel %d of %v of a %T is %v, want %v", i, part, img, got, want)
				}
			}
		}
	}
}
