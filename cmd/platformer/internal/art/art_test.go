package art

import (
	"image"
	"image/color"
	"strings"
	"testing"
)

func TestSheetPutsFramesInsideClearMargins(t *testing.T) {
	s, err := parseSheet("color r ff0000\r\n\r\nsprite dot\r\nr. .r\r\n\r\nsprite dot\r\nr\r\n")
	if err != nil {
		t.Fatal(err)
	}
	frames := s.regions["dot"]
	if len(frames) != 3 {
		t.Fatalf("got %d frames, want 3", len(frames))
	}
	for i, dot := range []image.Point{{1, 1}, {2, 1}, {1, 1}} {
		for y := range frames[i].Dy() {
			for x := range frames[i].Dx() {
				var want color.NRGBA
				if image.Pt(x, y) == dot {
					want = color.NRGBA{R: 0xff, A: 0xff}
				}
				if got := s.image.NRGBAAt(frames[i].Min.X+x, frames[i].Min.Y+y); got != want {
					t.Errorf("frame %d at %d,%d is %v, want %v", i, x, y, got, want)
				}
			}
		}
	}
}

func TestSheetNamesItsMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"\nhello":                               "line 2: want",
		"color r red":                           `line 1: strconv.ParseUint: parsing "red"`,
		"sprite a":                              "a has no rows",
		"sprite a\n..\n.":                       "row 2 of a is not as wide",
		"sprite a\n. .\n.":                      "row 2 of a is not as wide",
		"sprite a\n.x":                          "has 'x'",
		"sprite a\n" + strings.Repeat(".", 300): "does not fit",
	} {
		if _, err := parseSheet(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
