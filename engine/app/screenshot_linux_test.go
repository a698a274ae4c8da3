package app_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"testing"
)

func TestHeadlessScreenshotHasTheSizeAskedFor(t *testing.T) {
	s := newServer(t)
	s.start(nil, "-headless -frames 2 -size 5000x100 -screenshot wide.png").finish()
	picture, err := png.Decode(bytes.NewReader(s.read("wide.png")))
	if err != nil {
		t.Fatal(err)
	}
	if corner := color.RGBAModel.Convert(picture.At(4999, 99)); picture.Bounds().Size() != image.Pt(5000, 100) || corner != (color.RGBA{0x20, 0x40, 0x60, 0xff}) {
		t.Errorf("the screenshot is %v, with %v in its corner", picture.Bounds(), corner)
	}
}
