package shaders_test

import (
	"fmt"
	"io/fs"
	"log"

	"github.com/isotick/isotick/shaders"
)

func ExampleFS() {
	names, err := fs.Glob(shaders.FS(), "sprite.*")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(names)
	// Output: [sprite.frag sprite.vert]
}
