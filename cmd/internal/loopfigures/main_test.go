package main

import (
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/platform/headless"
)

func TestTheFiguresHoldAndAreThoseInTheDocs(t *testing.T) {
	rows, err := measureAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range rows {
		name := r.display.name + ", " + r.load.name
		// Under three quarters of the rate, an even half is the better choice.
		rate := r.display.Refresh.Float()
		leastFPS := 0.9 * r.plain.fps
		if r.plain.fps < 0.8*rate && r.display.Sync != headless.SyncVariable {
			leastFPS = 0.49 * rate
		}
		for _, got := range []result{r.blind, r.told} {
			if got.animationError > r.plain.animationError || got.fps < leastFPS {
				t.Errorf("%s: %v, where a plain loop has %v", name, got, r.plain)
			}
			if r.lowLatency && got.latency > r.plain.latency*2/5 {
				t.Errorf("%s: the latency is %v, and a plain loop's %v", name, got.latency, r.plain.latency)
			}
		}
		if r.display.Sync != headless.SyncVariable && r.told.animationError > max(r.plain.animationError/20, 250*time.Microsecond) {
			t.Errorf("%s: with reports %v, where a plain loop has %v", name, r.told, r.plain)
		}
	}

	page, err := os.ReadFile("../../../docs/pacing.md")
	if err != nil {
		t.Fatal(err)
	}
	// On other processors, fused arithmetic may change a last digit.
	if runtime.GOARCH == "amd64" && !strings.Contains(strings.ReplaceAll(string(page), "\r\n", "\n"), table(rows)) {
		t.Error("docs/pacing.md is out of date; see the command in this package's comment")
	}
}
