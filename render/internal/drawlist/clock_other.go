//go:build !windows

package drawlist

import "time"

var started = time.Now()

// Now reads the clock that [Delays] are measured by.
func Now() time.Duration { return time.Since(started) }
