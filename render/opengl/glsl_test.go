package opengl

import (
	"testing"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/platform/desktop"
	"github.com/isotick/isotick/platform/desktop/desktoptest"
	"github.com/isotick/isotick/render/internal/drawlist"
)

// everyVariant lists each job with each combination of the options that are compiled into it.
func everyVariant() (all []variant) {
	reads := map[job]options{
		drawSprites: crop | pixelArt | swept,
		drawShapes:  swept | seams,
		drawMeshes:  pixelArt | cutout | velocity,
	}
	for j := range drawGather + 1 {
		for o := range reads[j] + 1 {
			if o&^reads[j] == 0 {
				all = append(all, variant{j, o})
			}
		}
		all = append(all, variant{j, reads[j] | turnedClip}) // it is the same code in each
	}
	return all
}

func TestEveryVariantLinks(t *testing.T) {
	desktoptest.Require(t)
	t.Setenv("ISOTICK_GL_DEBUG", "1")
	window, err := desktop.Open(platform.Config{Width: 8, Height: 8, Invisible: true})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = window.Close() }()
	r, err := New()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	r.begin(new(drawlist.List))
	for _, v := range everyVariant() {
		p := r.standard(v)
		if r.fail(r.debug.check()); r.err != nil {
			t.Fatalf("%+v: %v", v, r.err)
		}
		if len(p.uniforms) > 0 {
			t.Errorf("%+v has a uniform that the renderer never sets: %s", v, p.uniforms[0].name)
		}
	}
}

func TestLocateReadsEachDriversLog(t *testing.T) {
	for log, want := range map[string]string{
		"0:10012(5): error: `x' undeclared\n\x00":                   "sun.frag:12: error: `x' undeclared",
		"0(10012) : error C1008: undefined variable\n":              "sun.frag:12: error C1008: undefined variable",
		"ERROR: 0:10012: 'x' : undeclared\nWARNING: 0:10003: odd\n": "sun.frag:12: error: 'x' : undeclared; sun.frag:3: warning: odd",
		"0:57(1): error: in the renderer's own part":                "0:57(1): error: in the renderer's own part",
	} {
		if got := locate(log, "sun.frag"); got != want {
			t.Errorf("%q gives %q, want %q", log, got, want)
		}
	}
}
