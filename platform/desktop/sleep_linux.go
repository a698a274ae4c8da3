package desktop

import (
	"time"

	"golang.org/x/sys/unix"
)

// systemSleep bypasses time.Sleep, which on Linux wakes through a poll with a
// resolution of a millisecond.
func systemSleep(d time.Duration) {
	span := unix.NsecToTimespec(int64(d))
	_ = unix.Nanosleep(&span, nil) // it fails only when interrupted, and the caller checks the clock
}
