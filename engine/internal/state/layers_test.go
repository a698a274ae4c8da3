package state_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	// Go would otherwise spend a minute on shortening each input that reaches new code.
	_ = flag.Set("test.fuzzminimizetime", "0s")
	os.Exit(m.Run())
}

func TestCopyingAndHashingBuildWithoutSaves(t *testing.T) {
	files, _ := filepath.Glob("*.go")
	files = slices.DeleteFunc(files, func(name string) bool { return strings.HasPrefix(name, "save_") || strings.HasSuffix(name, "_test.go") })
	if output, err := exec.CommandContext(t.Context(), "go", append([]string{"build"}, files...)...).CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
}
