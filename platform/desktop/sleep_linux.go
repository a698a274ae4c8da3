package desktop

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// timerSlop is how late time.Sleep may be: on Linux it wakes through a poll with
// a resolution of a millisecond, and must then wake the locked main thread.
const timerSlop = 2 * time.Millisecond

// systemSleep sleeps for up to d: on Go's timer while the end is far, and then
// in the kernel, which is precise. The call is raw because each return from a
// long ordinary one makes the runtime's monitor thread poll at 20 µs for a
// millisecond, which at 60 Hz can take a tenth of a core.
func (*Window) systemSleep(d time.Duration) {
	if d > timerSlop+time.Millisecond {
		time.Sleep(d - timerSlop)
		return
	}
	span := unix.NsecToTimespec(int64(d))
	// It fails only when a signal interrupts it, and the caller checks the clock.
	_, _, _ = unix.RawSyscall(unix.SYS_NANOSLEEP, uintptr(unsafe.Pointer(&span)), 0, 0)
}
