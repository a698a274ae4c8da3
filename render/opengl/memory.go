package opengl

import (
	"runtime"
	"sync"
)

// leastGrowth is the growth of video memory, in bytes, that is always allowed
// between two garbage collections.
const leastGrowth = 64 << 20

// collector runs Go's garbage collector as video memory grows. A resource that a
// game drops is freed only when that finds it, and it looks at Go's heap alone,
// where a target of many megabytes takes a few bytes.
type collector struct {
	least   int64 // the fewest bytes held since the last collection began
	running sync.WaitGroup
}

// notice starts a collection in the background when the bytes held have doubled.
func (c *collector) notice(held int64) {
	c.least = min(c.least, held)
	if held-c.least > max(c.least, leastGrowth) {
		c.least = held
		c.running.Wait() // a game that outruns the last collection waits for it
		c.running.Go(runtime.GC)
	}
}

// collect deletes the GL objects of what was freed, or has long been unused.
func (r *Renderer) collect() {
	r.collector.notice(collect(r.textures, r.closed) + collect(r.meshes, r.closed) + collect(r.shaders, r.closed))
	r.dropSurfaces(func(s *surface) bool { return r.closed || r.isIdle(s, surfaceLife) })
}

// resource is a texture, a mesh or a shader of the game's.
type resource interface {
	comparable
	Freed() bool
}

// glCopy is what GL holds for a resource.
type glCopy interface {
	delete()
	bytes() int
}

// collect deletes the copies of freed resources, or all of them, and returns the
// size of the rest.
func collect[R resource, C glCopy](copies map[R]C, all bool) (bytes int64) {
	for original, held := range copies {
		if all || original.Freed() {
			held.delete()
			delete(copies, original)
		} else {
			bytes += int64(held.bytes())
		}
	}
	return bytes
}
