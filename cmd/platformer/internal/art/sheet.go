package art

import (
	"errors"
	"fmt"
	"image"
	"strconv"
	"strings"

	"github.com/isotick/isotick/render"
)

const (
	atlasSize = 256
	// margin is the clear border that each frame gets, in texels. Inside it the
	// frame's outline can move by fractions of a pixel, as the rest of it does.
	margin = 1
)

// A sheet is text art, packed into one image so that it is drawn as one batch.
type sheet struct {
	image   *image.NRGBA
	regions map[string][]image.Rectangle
	palette map[byte]render.Color
	last    image.Rectangle // the newest frame
	bottom  int             // of the lowest frame
}

// parseSheet reads the format that the top of sprites.txt describes.
func parseSheet(text string) (*sheet, error) {
	s := &sheet{
		image:   image.NewNRGBA(image.Rect(0, 0, atlasSize, atlasSize)),
		regions: map[string][]image.Rectangle{},
		palette: map[byte]render.Color{'.': {}},
	}
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		var err error
		line := i + 1
		switch words := strings.Fields(lines[i]); {
		case len(words) == 0 || words[0][0] == '#':
		case len(words) == 3 && words[0] == "color" && len(words[1]) == 1:
			var hex uint64
			hex, err = strconv.ParseUint(words[2], 16, 24)
			s.palette[words[1][0]] = render.RGB(uint32(hex))
		case len(words) == 2 && words[0] == "sprite":
			var rows [][]string
			for ; i+1 < len(lines) && strings.TrimSpace(lines[i+1]) != ""; i++ {
				rows = append(rows, strings.Fields(lines[i+1]))
			}
			err = s.add(words[1], rows)
		default:
			err = errors.New(`want "color C RRGGBB" or "sprite NAME"`)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
	}
	return s, nil
}

// add packs a sprite, given as rows[y][frame].
func (s *sheet) add(name string, rows [][]string) error {
	if len(rows) == 0 {
		return fmt.Errorf("%s has no rows", name)
	}
	for frame, first := range rows[0] {
		region := s.place(image.Pt(len(first)+2*margin, len(rows)+2*margin))
		if !region.In(s.image.Rect) {
			return fmt.Errorf("%s does not fit in the atlas", name)
		}
		s.regions[name] = append(s.regions[name], region)
		for y, row := range rows {
			if len(row) != len(rows[0]) || len(row[frame]) != len(first) {
				return fmt.Errorf("row %d of %s is not as wide as the first", y+1, name)
			}
			for x, char := range []byte(row[frame]) {
				c, ok := s.palette[char]
				if !ok {
					return fmt.Errorf("row %d of %s has %q, which is not a colour", y+1, name, char)
				}
				s.image.Set(region.Min.X+margin+x, region.Min.Y+margin+y, c)
			}
		}
	}
	return nil
}

// place finds room beside the last frame, or else below them all.
func (s *sheet) place(size image.Point) image.Rectangle {
	at := image.Pt(s.last.Max.X, s.last.Min.Y)
	if at.X+size.X > atlasSize {
		at = image.Pt(0, s.bottom)
	}
	s.last = image.Rectangle{Min: at, Max: at.Add(size)}
	s.bottom = max(s.bottom, s.last.Max.Y)
	return s.last
}
