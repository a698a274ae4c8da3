// Package build identifies the running program, since floating-point results are
// certain to repeat only for one binary.
package build

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
)

// ID identifies the running program by its content. It reads the file only once.
var ID = sync.OnceValue(readID)

func readID() string {
	id := fmt.Sprintf("%s %s/%s %s", runtime.Version(), runtime.GOOS, runtime.GOARCH, fusing())
	path, err := os.Executable()
	if err != nil {
		return id
	}
	file, err := os.Open(path)
	if err != nil {
		return id
	}
	defer func() { _ = file.Close() }() // it was only read
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return id
	}
	return fmt.Sprintf("%s sha256:%.8x", id, sum.Sum(nil))
}

// fusing says whether this build computes a*b + c as one operation, rounded once.
func fusing() string {
	// The product is 1 - 2⁻⁶⁰, which is 1 if it is rounded before the addition.
	if multiplyAdd(1+0x1p-30, 1-0x1p-30, -1) != 0 {
		return "fused"
	}
	return "unfused"
}

// multiplyAdd is not inlined, or the compiler would work out the result itself.
//
//go:noinline
func multiplyAdd(a, b, c float64) float64 { return a*b + c }

// floatsOf returns the processor that a build's identity names, and whether that
// build fuses. Version 1 recordings do not say, so it is then the processor's default.
func floatsOf(build string) (processor string, fused bool) {
	for word := range strings.FieldsSeq(build) {
		if _, after, ok := strings.Cut(word, "/"); ok {
			processor, fused = after, after != "amd64" && after != "386"
		}
		if word == "fused" || word == "unfused" {
			fused = word == "fused"
		}
	}
	return processor, fused
}

// Warning is the warning for a recording that this build did not make.
func Warning(recorded, this string) error {
	warning := fmt.Errorf("the recording is from another build (%.80q, not %q), so it may diverge", recorded, this)
	theirs, theyFuse := floatsOf(recorded)
	ours, weFuse := floatsOf(this)
	if theirs != "" && (theyFuse != weFuse || weFuse && theirs != ours) {
		return fmt.Errorf("%w. If it does, the likely cause is that the two do not fuse a*b + c alike: build both with -gcflags=all=-d=fmahash=qn", warning)
	}
	return warning
}
