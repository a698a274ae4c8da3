package main

import (
	"os"
	"runtime"
	"strings"
	"testing"
)

func TestDocsAreCurrent(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("fused arithmetic may change a last digit")
	}
	for path, generate := range map[string]func() (string, error){"timing.md": table, "img/timing-frames.svg": plot} {
		want, err := generate()
		if err != nil {
			t.Fatal(err)
		}
		page, err := os.ReadFile("../../../docs/" + path)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(strings.ReplaceAll(string(page), "\r\n", "\n"), want) {
			t.Errorf("docs/%s is out of date; see the command in this package's comment", path)
		}
	}
}
