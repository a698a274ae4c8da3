package main

import (
	"os"
	"runtime"
	"strings"
	"testing"
)

func TestTheFiguresHoldAndAreThoseInTheDocs(t *testing.T) {
	rows, err := measureAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range rows {
		name := r.display.name + ", " + r.load.name
		leastFPS := 0.98 * r.plain.fps
		if k := r.settings.Cadence; k > 0 {
			leastFPS = 0.99 * r.display.Refresh.Float() / float64(k)
		}
		for _, got := range []result{r.blind, r.told} {
			if got.animationError > r.plain.animationError*11/10 || got.fps < leastFPS {
				t.Errorf("%s: %v, where a plain loop has %v", name, got, r.plain)
			}
			if r.settings.LowLatency && got.latency > r.plain.latency*2/5 {
				t.Errorf("%s: the latency is %v, and a plain loop's %v", name, got.latency, r.plain.latency)
			}
			if keepsUp := r.plain.fps > 0.998*r.display.Refresh.Float(); keepsUp && got.animationError > r.plain.animationError/4 {
				t.Errorf("%s: the game keeps up, yet it has %v, where a plain loop has %v", name, got, r.plain)
			}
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
