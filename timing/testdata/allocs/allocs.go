// Package allocs counts allocations, for the tests of any package in this module.
//
// testing.AllocsPerRun counts the whole process, so the runtime's own background work
// fails a test now and then, and it rounds its mean down, which hides a rare allocation.
package allocs

import (
	"runtime"
	"strings"
)

const module = "github.com/isotick/isotick/"

// Count calls f twice, and returns how often this module's code allocated in the second
// call, on any goroutine. The first call lets buffers grow.
func Count(f func()) int64 {
	defer func(rate int) { runtime.MemProfileRate = rate }(runtime.MemProfileRate)
	runtime.MemProfileRate = 1
	f()
	before := total()
	f()
	return total() - before
}

// total adds up the memory profile's allocations that have this module in their stack.
func total() (count int64) {
	runtime.GC() // The profile is up to two collections behind.
	runtime.GC()
	var records []runtime.MemProfileRecord
	n, fits := runtime.MemProfile(nil, true)
	for !fits {
		records = make([]runtime.MemProfileRecord, n+64)
		n, fits = runtime.MemProfile(records, true)
	}
	for _, record := range records[:n] {
		if isOurs(record.Stack()) {
			count += record.AllocObjects
		}
	}
	return count
}

// isOurs reports whether the innermost of this module's functions in a stack is not
// one of this package's. If there is none, it reports false. It does so too for the cache
// that the runtime builds for a type assertion, once, at a moment of its own choosing.
func isOurs(stack []uintptr) bool {
	for frames, more := runtime.CallersFrames(stack), true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if frame.Function == "runtime.buildTypeAssertCache" || frame.Function == "runtime.buildInterfaceSwitchCache" {
			return false
		}
		if strings.HasPrefix(frame.Function, module) {
			return !strings.HasPrefix(frame.Function, module+"timing/testdata/allocs.")
		}
	}
	return false
}
