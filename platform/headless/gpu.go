package headless

import "time"

// A GPU works on a window's frames beside the CPU, for as long as
// [Config.GPUCost] says. A test's renderer embeds it, and calls [GPU.Submit]
// from its Render method.
type GPU struct {
	_ struct{} `state:"resource"` // State refers to it, and never copies it.

	window    *Window
	cost      func(frame int) time.Duration
	submitted bool          // whether it has been given the frame that is to be swapped next
	work      time.Duration // the cost of the last frame that it was given
	free      time.Duration // when it finishes that frame
}

// GPU returns the window's GPU.
func (w *Window) GPU() *GPU { return &w.gpu }

// Submit hands the GPU the frame that is to be swapped next, and returns at once,
// but for [Config.WaitsInRender]. Swap submits a frame that has not been.
func (g *GPU) Submit() {
	g.AwaitBackBuffer()
	if g.cost != nil && !g.submitted {
		g.work = max(g.cost(g.window.display.frames), 0)
		g.free = max(g.free, g.window.now()) + g.work
	}
	g.submitted = true
}

// AwaitBackBuffer takes the wait that [Config.WaitsInRender] has left from the last swap.
func (g *GPU) AwaitBackBuffer() { g.window.awaitRoom() }

// Finish waits for the GPU, and not for the display.
func (g *GPU) Finish() { g.window.Sleep(g.free - g.window.now()) }

// GPUTime is a timer query. It returns the GPU's time for the newest swapped
// frame that it has finished, or 0 if there is none.
func (g *GPU) GPUTime() time.Duration {
	for age := range len(g.window.display.history) {
		if f := g.window.display.back(age); f.finished <= g.window.now() {
			return f.gpu
		}
	}
	return 0
}
