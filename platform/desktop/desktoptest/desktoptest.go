// Package desktoptest supports tests that need a real window.
//
// On Linux and Windows a test may open a window from its own goroutine, one
// window at a time. macOS allows windows only on the main thread, so there
// such tests are skipped.
package desktoptest

import (
	"os"
	"runtime"
	"testing"
)

// Require skips the test where no window can be opened. If the environment
// variable CI is set, a missing display fails the test instead, so that a
// broken set-up cannot pass unseen.
func Require(t testing.TB) {
	t.Helper()
	switch {
	case runtime.GOOS == "darwin":
		t.Skip("macOS opens windows only on the main thread, where tests do not run")
	case runtime.GOOS == "windows", os.Getenv("DISPLAY") != "", os.Getenv("WAYLAND_DISPLAY") != "":
	case os.Getenv("CI") != "":
		t.Fatal("this test needs a display: run it under xvfb-run")
	default:
		t.Skip("this test needs a display: run it under xvfb-run")
	}
}
