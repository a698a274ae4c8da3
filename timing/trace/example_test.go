package trace_test

import (
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/isotick/isotick/timing"
	"github.com/isotick/isotick/timing/trace"
)

// Any loop that has a pacer can record what it decides.
func ExampleWriter() {
	header := trace.Header{StepRate: timing.Hz(50)}
	pacer, err := timing.NewPacer(timing.Config{StepRate: header.StepRate, NoQuantize: true})
	if err != nil {
		log.Fatal(err)
	}

	w := trace.NewWriter(os.Stdout, header)
	for _, now := range []time.Duration{0, 15 * time.Millisecond, 30 * time.Millisecond} {
		frame := pacer.Frame(timing.Reading(now))
		if err := w.Write(trace.Row{CPU: now, Frame: frame}); err != nil {
			log.Fatal(err)
		}
	}
	if err := w.Flush(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// # isotick trace version 1
	// # step_hz: 50
	// # reported_hz: 0
	// cpu_ns,refreshes,steps,alpha,mode,delta_ns,display_ns,late_cause
	// 0,0,0,0.000000000,raw,0,,
	// 15000000,0,0,0.750000000,raw,15000000,,
	// 30000000,0,1,0.500000000,raw,15000000,,
}

func ExampleRead() {
	capture := strings.NewReader(`Application;ProcessID;CPUStartTime;FrameTime;DisplayLatency
game.exe;42;100,0;16,5;31,0
game.exe;42;116,5;16,9;31,2
game.exe;42;133,4;16,6;NA
game.exe;42;150,0;16,7;31,1
`)
	recordings, err := trace.Read(capture)
	if err != nil {
		log.Fatal(err)
	}
	busiest := recordings[0]
	fmt.Println(busiest.Format, busiest.Process)
	for i := range busiest.Len() {
		row := busiest.Row(i)
		fmt.Println(row.CPU, row.Shown)
	}
	// Output:
	// PresentMon 2.0 game.exe
	// 0s true
	// 16.9ms false
	// 33.5ms true
}
