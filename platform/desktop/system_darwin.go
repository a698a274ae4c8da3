package desktop

import (
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/isotick/isotick/timing"
)

const windowSystem = cocoa

// system asks nothing of macOS, so frames get no reports and events no times.
type system struct{}

func (*Window) openSystem()                         {}
func (*Window) readReports()                        {}
func (*system) close()                              {}
func (*system) beforeSwap(uint64)                   {}
func (*system) hasKeymap() bool                     { return true }
func (*system) exactRate(*glfw.Monitor) timing.Rate { return timing.Rate{} }
func (*system) appendStamps(to []stamp) []stamp     { return to }

func (*system) setSwapInterval(refreshes int) { glfw.SwapInterval(refreshes) }
