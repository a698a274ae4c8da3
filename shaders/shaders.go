// Package shaders holds the renderer's GLSL. A game needs it only to read how
// the standard drawing is done: its own shaders go through render.Shader.
//
// A program is common.glsl, then any of the other .glsl files that it needs,
// then a .vert or a .frag file, then the game's code. Names that begin with
// "iso", in either case, are the renderer's own, and they and the files may change.
package shaders

import (
	"embed"
	"io/fs"
)

//go:embed *.glsl *.vert *.frag
var files embed.FS

// FS returns the GLSL files.
func FS() fs.FS { return files }
