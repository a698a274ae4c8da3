package opengl

import (
	"fmt"
	"io/fs"
	"regexp"
	"strconv"
	"strings"

	"github.com/isotick/isotick/render/internal/drawlist"
)

// job is what a program does.
type job uint8

const (
	drawSprites job = iota // text and triangles too
	drawShapes
	drawMeshes
	drawPost
	drawCopy
	drawSmear
	findTiles
	findReach
	drawGather
)

// jobFiles has the parts of each job's stages, after common.glsl and clip.glsl.
var jobFiles = [...]struct{ vertex, fragment string }{
	drawSprites: {"view.glsl sprite.vert", "texel.glsl sweep.glsl sprite.frag"},
	drawShapes:  {"view.glsl shape.vert", "sweep.glsl shape.frag"},
	drawMeshes:  {"mesh.vert", "texel.glsl mesh.frag"},
	drawPost:    {"view.glsl post.vert", "post.frag"},
	drawCopy:    {"screen.vert", "copy.frag"},
	drawSmear:   {"screen.vert", "smear.frag"},
	findTiles:   {"screen.vert", "tiles.frag"},
	findReach:   {"screen.vert", "reach.frag"},
	drawGather:  {"screen.vert", "gather.frag"},
}

// options choose what a program does. Each is a macro of the GLSL.
type options uint16

const (
	// These make a program slower even where they do nothing, so they are compiled
	// in only where needed, and each doubles the programs that a job can have.
	crop options = 1 << iota
	pixelArt
	swept
	seams
	cutout
	velocity
	turnedClip

	// These are cheap, so they are bits of a uniform, and need no other program.
	triangles
	replace
	unlit
	translucent
	bottomUp

	compiledOptions = triangles - 1
)

// optionNames is in the order of the bits.
const optionNames = "CROP PIXEL_ART SWEPT SEAMS CUTOUT VELOCITY TURNED_CLIP TRIANGLES REPLACE UNLIT TRANSLUCENT BOTTOM_UP"

func (o options) when(wanted bool) options {
	if wanted {
		return o
	}
	return 0
}

// variant names one of the programs that a source can be compiled to.
type variant struct {
	job     job
	options options
}

// gameLines is added to the line numbers of the game's code. That tells them
// from the renderer's on any driver, which a source number does not.
const gameLines = 10000

// sources returns the complete text of both stages.
func (v variant) sources(files fs.FS, game *drawlist.Source) (vertex, fragment string) {
	vertex, fragment = v.text(files, "clip.glsl "+jobFiles[v.job].vertex), v.text(files, jobFiles[v.job].fragment)
	if v.job <= drawPost {
		vertex += hookText(game.Vertex, "void vertex(inout Vertex v) {}")
		fragment += hookText(game.Fragment, "vec4 fragment(Fragment f) { return standard(f); }")
	}
	return vertex, fragment
}

func (v variant) text(files fs.FS, names string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "#version 410 core\n#define ISO_REACH %d\n", reachTiles)
	for i, name := range strings.Fields(optionNames) {
		if option := options(1) << i; option > compiledOptions {
			fmt.Fprintf(&b, "#define ISO_%s ((isoOptions & %d) != 0)\n", name, option)
		} else if v.options&option != 0 {
			fmt.Fprintf(&b, "#define ISO_%s\n", name)
		}
	}
	for name := range strings.FieldsSeq("common.glsl " + names) {
		text, err := fs.ReadFile(files, name)
		if err != nil {
			panic("opengl: " + err.Error())
		}
		b.Write(text)
	}
	return portable(b.String())
}

func hookText(file drawlist.File, standard string) string {
	if file.Name == "" {
		return standard + "\n"
	}
	// Editors add a byte order mark, and want a #version to check the file by.
	text := strings.TrimPrefix(file.Text, "\ufeff")
	text = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*version\b.*`).ReplaceAllString(text, "")
	return fmt.Sprintf("#line %d\n%s\n", gameLines+1, portable(text))
}

// portable replaces what is not ASCII, which some drivers refuse even in a comment.
func portable(text string) string {
	return strings.Map(func(r rune) rune {
		if r == 0 || r > '~' {
			return '?'
		}
		return r
	}, text)
}

// locate rewrites a compiler's log on one line, with places as file:line. Drivers
// give a place as 0:12(5), as 0(12) or as ERROR: 0:12.
func locate(log, file string) string {
	place := regexp.MustCompile(`^(ERROR: |WARNING: )?\d+[:(](\d+)(?:\)|\(\d+\))? ?: *`)
	var lines []string
	for line := range strings.Lines(strings.TrimRight(log, "\x00")) {
		if m := place.FindStringSubmatch(line); m != nil && file != "" {
			if n, _ := strconv.Atoi(m[2]); n > gameLines {
				line = fmt.Sprintf("%s:%d: %s%s", file, n-gameLines, strings.ToLower(m[1]), line[len(m[0]):])
			}
		}
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "; ")
}
