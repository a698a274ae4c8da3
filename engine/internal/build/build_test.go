package build

import (
	"strings"
	"testing"
)

func TestTheWarningOfAnotherBuildSaysWhenFusingIsTheLikelyCause(t *testing.T) {
	for _, c := range []struct {
		recorded, this string
		likely         bool
	}{
		{"linux/amd64 unfused", "darwin/arm64 fused", true},
		{"linux/amd64 unfused", "linux/amd64 fused", true}, // GOAMD64=v3
		{"linux/amd64 fused", "linux/arm64 fused", true},   // each fuses other expressions
		{"darwin/arm64", "linux/amd64 unfused", true},      // a recording of version 1
		{"linux/amd64", "windows/amd64 unfused", false},
		{"linux/amd64 unfused", "linux/arm64 unfused", false},
		{"darwin/arm64 fused", "linux/arm64 fused", false},
		{"", "linux/arm64 fused", false},
	} {
		warning := Warning("go1.26 "+c.recorded+" sha256:01", "go1.26 "+c.this+" sha256:02")
		if strings.Contains(warning.Error(), "fmahash") != c.likely {
			t.Errorf("got %v", warning)
		}
	}
}
