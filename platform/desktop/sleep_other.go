//go:build !linux

package desktop

import "time"

// systemSleep relies on Go, which uses high-resolution timers on Windows and macOS.
func systemSleep(d time.Duration) { time.Sleep(d) }
