//go:build linux && !wayland

package desktop

import (
	"image"
	"os"
	"testing"

	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/timing"
)

// TestTwoMonitors needs Xorg's dummy driver. The monitor rig in engine/app starts
// that, with 59.94 Hz on the left and 144 Hz on the right, and runs this test.
func TestTwoMonitors(t *testing.T) {
	if os.Getenv("ISOTICK_TEST_TWO_MONITORS") == "" {
		t.Skip("make rigs runs this")
	}
	startWindowManager(t)
	w := watch(t, platform.Config{Width: 200, Height: 100, Settings: platform.Settings{Monitor: 2}})
	w.reach(1280+540, 310, 200, 100)
	m := w.Monitors()
	if len(m) != 2 || m[1].Name != "DUMMY1" || m[1].Bounds != image.Rect(1280, 0, 2560, 720) || m[1].Refresh != timing.Hz(144) {
		t.Fatalf("the monitors are %+v", m)
	}
	on := func(monitor int) {
		t.Helper()
		w.until("the monitor and its rate", func() bool { return w.State().Monitor == monitor && w.State().Refresh == m[monitor-1].Refresh })
	}
	on(2)

	w.change(func(s *platform.Settings) { s.Monitor, s.Fullscreen = 0, true })
	w.reach(1280, 0, 1280, 720)
	w.change(func(s *platform.Settings) { s.Monitor, s.Borderless = 1, true })
	w.reach(0, 0, 1280, 720)
	on(1)
	w.change(func(s *platform.Settings) { s.Fullscreen, s.Borderless = false, false })
	w.reach(540, 310, 200, 100)

	w.change(func(s *platform.Settings) { s.Monitor, s.Fullscreen = 2, true })
	w.reach(1280, 0, 1280, 720)
	run(t, "xrandr", "--output", "DUMMY1", "--off")
	w.reach(0, 0, 1280, 720)
	on(1)
	w.change(func(s *platform.Settings) { s.Fullscreen = false })
	w.reach(540, 310, 200, 100) // Its old place has gone with the monitor.
	if len(w.Monitors()) != 1 {
		t.Errorf("the monitors are still %+v", w.Monitors())
	}
}
