package render_test

import (
	"errors"
	"testing"

	"github.com/isotick/isotick/render"
)

func TestAResourceKnowsThatItWasFreed(t *testing.T) {
	target, targetErr := render.NewTarget(1, 1, render.TextureOptions{})
	other, otherErr := render.NewTarget(1, 1, render.TextureOptions{})
	mesh, meshErr := render.NewMesh("cube", render.Cube())
	shader, shaderErr := render.NewShader("plain", "void main() {}", "void main() {}")
	if err := errors.Join(targetErr, otherErr, meshErr, shaderErr); err != nil {
		t.Fatal(err)
	}
	for _, r := range []interface {
		Free()
		Freed() bool
	}{target, other.Texture(), mesh, shader, new(render.Font)} {
		before := r.Freed()
		if r.Free(); before || !r.Freed() {
			t.Errorf("a %T is freed: %v before Free, and %v after", r, before, r.Freed())
		}
	}
}
