package drawlist

import (
	"syscall"
	"time"
	"unsafe"

	"github.com/isotick/isotick/timing"
)

var (
	kernel32  = syscall.NewLazyDLL("kernel32.dll")
	counter   = kernel32.NewProc("QueryPerformanceCounter")
	frequency = query(kernel32.NewProc("QueryPerformanceFrequency"))
)

func query(p *syscall.LazyProc) (value uint64) {
	_, _, _ = syscall.SyscallN(p.Addr(), uintptr(unsafe.Pointer(&value))) // Neither can fail.
	return value
}

// Now reads the clock that [Delays] are measured by. Go's own moves in steps of
// 15.6 ms here, which would now and then blame a late frame on a tiny upload.
func Now() time.Duration {
	return timing.Counter{Frequency: frequency}.Duration(0, timing.Reading(query(counter)))
}
