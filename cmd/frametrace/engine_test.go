package main

import (
	"strings"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

func TestEngineAndReportCountTheSameMisses(t *testing.T) {
	for _, hz := range []int{60, 120, 240} {
		period := time.Second / time.Duration(hz)
		for name, c := range map[string]struct {
			settings engine.Settings
			late     time.Duration // is added to four frames
			want     int
		}{
			"capped at 30": {engine.Settings{FrameCap: timing.Hz(30)}, 0, 0},
			"half rate":    {engine.Settings{Cadence: 2}, 0, 0},
			"late frames":  {engine.Settings{}, period, 4},
		} {
			var file strings.Builder
			config := engine.Config{Settings: c.settings, Trace: &file}
			window, err := headless.New(headless.Config{Window: config.Window(), Refresh: timing.Hz(hz), Cost: func(frame int) time.Duration {
				if frame%200 == 150 {
					return period/4 + c.late
				}
				return period / 4
			}})
			if err != nil {
				t.Fatal(err)
			}
			loop, err := engine.New(window, nil, config)
			if err != nil {
				t.Fatal(err)
			}
			for range 800 {
				loop.Frame()
			}
			missed := loop.Stats().Timing.Missed
			if err := loop.Close(); err != nil {
				t.Fatal(err)
			}
			if v := judge(t, file.String()); missed != c.want || v.Missed != c.want {
				t.Errorf("%s on %d Hz: the engine missed %d, want %d; the report is %v", name, hz, missed, c.want, v)
			}
		}
	}
}
