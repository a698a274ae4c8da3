package main

import (
	"image"
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/desktop"
	"github.com/isotick/isotick/platform/desktop/desktoptest"
	"github.com/isotick/isotick/render/opengl"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// The comparison means something only if both do the same work.
func TestBareGLAndIsotickDrawTheSamePicture(t *testing.T) {
	desktoptest.Require(t)
	window, err := desktop.Open(platform.Config{Width: 200, Height: 100, Invisible: true})
	check(t, err)
	defer func() { check(t, window.Close()) }()
	renderer, err := opengl.New()
	check(t, err)
	defer renderer.Close()
	renderer.SetOffscreen(true) // bare GL draws into the framebuffer that this leaves bound
	s := newScene(image.Pt(200, 100), 500)
	ours, err := newIsotick(renderer, s)
	check(t, err)
	theirs, err := newBare(s)
	check(t, err)
	defer theirs.close()

	var pictures []*image.RGBA
	for _, draw := range []func() (time.Duration, error){ours.draw, theirs.draw} {
		_, err := draw()
		check(t, err)
		img, err := renderer.Screenshot()
		check(t, err)
		pictures = append(pictures, img)
	}
	var light, difference int
	for y := 6; y < 94; y++ { // bare GL's sprites do not wrap round the edges
		for x := 6; x < 194; x++ {
			a, b := pictures[0].RGBAAt(x, y).B, pictures[1].RGBAAt(x, y).B
			light, difference = light+int(a), difference+int(max(a, b)-min(a, b))
		}
	}
	if light < 500*255 || difference > light/200 {
		t.Errorf("the pictures differ by %d in %d", difference, light)
	}
}

func TestReportGivesRatiosOfMedians(t *testing.T) {
	frames := func(whole, game time.Duration) result {
		return result{[]time.Duration{time.Hour, whole, 0}, []time.Duration{game}, []uint64{0}}
	}
	var out strings.Builder
	const ms = time.Millisecond
	check(t, report(&out, []row{{1000, frames(10*ms, 0), frames(12*ms, ms), frames(30*ms, 20*ms)}}))
	for _, want := range []string{"isotick 12.0 1.20 12000 1000.0 0", "0.40 of Ebitengine's time, and its game side 0.050"} {
		if !strings.Contains(strings.Join(strings.Fields(out.String()), " "), want) {
			t.Errorf("the report lacks %q:\n%s", want, &out)
		}
	}
}
