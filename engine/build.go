package engine

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"runtime"
)

// buildID identifies the running program by its content, since floating-point
// results are certain to repeat only for one binary.
func buildID() string {
	id := fmt.Sprintf("%s %s/%s", runtime.Version(), runtime.GOOS, runtime.GOARCH)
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
