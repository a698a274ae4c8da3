package main

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// wideCapture is in PresentMon's widest layout: 32 columns, and over 250 bytes a row.
func wideCapture(n int) string {
	var csv strings.Builder
	csv.WriteString("Application,ProcessID,SwapChainAddress,PresentRuntime,SyncInterval,PresentFlags,AllowsTearing,PresentMode,FrameType," +
		"TimeInQPC,MsBetweenSimulationStart,MsBetweenPresents,MsBetweenDisplayChange,MsInPresentAPI,MsRenderPresentLatency," +
		"MsUntilDisplayed,MsPCLatency,CPUStartQPC,MsBetweenAppStart,MsCPUBusy" + strings.Repeat(",Unused", 12) + "\n")
	filler, unused := strings.Repeat(",1.25000000000000", 4), strings.Repeat(",1.2500", 12)
	var last, lastDisplay time.Duration
	madeUp(n, func(start, display time.Duration) {
		const uptime, busy = 5_000_000_000_000, 4 * time.Millisecond
		if lastDisplay > 0 {
			fmt.Fprintf(&csv, "game.exe,4242,0x1234567890A,DXGI,1,0,0,Hardware: Independent Flip,Application,%d,NA%s,%.4f,NA,%d,%.4f,4.0000%s\n",
				uptime+(last+busy)/100, filler, 1e3*(lastDisplay-last-busy).Seconds(), uptime+last/100, 1e3*(start-last).Seconds(), unused)
		}
		last, lastDisplay = start, display
	})
	return csv.String()
}

// BenchmarkCommands runs each command on files of two sizes. Time is linear if
// ns/row is the same for both.
func BenchmarkCommands(b *testing.B) {
	engine := func(n int) string { return succeed(b, plainTrace(n), "pace") }
	for _, kind := range []struct {
		name string
		make func(n int) string
	}{{"plain", plainTrace}, {"isotick", engine}, {"presentmon", wideCapture}} {
		for _, rows := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprintf("%s/%d", kind.name, rows), func(b *testing.B) {
				path := write(b, "frames.csv", kind.make(rows))
				for _, args := range [][]string{{"report", "-svg", filepath.Join(b.TempDir(), "plot.svg"), path}, {"pace", path}} {
					b.Run(args[0], func(b *testing.B) {
						b.ReportAllocs()
						for b.Loop() {
							if run(args, console{nil, io.Discard, b.Output()}) != 0 {
								b.FailNow()
							}
						}
						b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(rows), "ns/row")
					})
				}
			})
		}
	}
}
