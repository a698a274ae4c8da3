//go:build !linux && !windows

package desktop

import "time"

// systemSleep relies on Go, which uses high-resolution timers on macOS.
func (*Window) systemSleep(d time.Duration) { time.Sleep(d) }
