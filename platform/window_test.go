package platform_test

import (
	"image"
	"strings"
	"testing"

	"github.com/isotick/isotick/platform"
)

func TestABadSettingIsNamed(t *testing.T) {
	picture := image.NewRGBA(image.Rect(10, 10, 26, 26))
	for want, s := range map[string]platform.Settings{
		"cursor mode 3":       {Cursor: 3},
		"CursorShape 6":       {CursorShape: 6},
		"Monitor setting":     {Monitor: -1},
		"MinSize is -1x0":     {MinSize: image.Pt(-1, 0)},
		"MinSize is 0x16385":  {MinSize: image.Pt(0, 16385)},
		"Icon has no Image":   {Icon: &platform.Icon{}},
		"Icon is 0x0":         {Icon: &platform.Icon{Image: &image.RGBA{}}},
		"from 1 to 1024":      {Icon: &platform.Icon{Image: image.White}},
		"CursorIcon has its ": {CursorIcon: &platform.Icon{Image: picture, Hotspot: image.Pt(16, 0)}},
	} {
		if err := s.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	good := platform.Settings{CursorShape: platform.ShapeResizeY, CursorIcon: &platform.Icon{Image: picture, Hotspot: image.Pt(15, 0)}}
	if err := good.Validate(); err != nil {
		t.Error(err)
	}
}
