package tracer_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/isotick/isotick/engine/internal/listen"
	"github.com/isotick/isotick/engine/internal/tracer"
	"github.com/isotick/isotick/timing"
	"github.com/isotick/isotick/timing/trace"
)

func TestAReportThatNeverComesLosesNoRow(t *testing.T) {
	const frames, period, unreported = 5000, 10 * time.Millisecond, 7
	var whole, latest bytes.Buffer
	rows := tracer.New(&whole, trace.Header{}, func(err error) { t.Error(err) })
	for swap := uint64(1); swap <= frames; swap++ {
		f := listen.Frame{Timed: true, Timing: timing.Frame{Raw: period, Delta: period}, Number: swap}
		if before := swap - 1; before > 0 && before != unreported {
			f.Reports = []listen.Report{{Frame: before, At: time.Duration(swap) * period}}
		}
		rows.Framed(&f)
	}
	if rows.WriteLatest(&latest, trace.Header{}) != nil || rows.Close() != nil {
		t.Fatal("cannot write the rows")
	}
	for want, file := range map[int]*bytes.Buffer{frames: &whole, 2048: &latest} {
		read, err := trace.Read(file)
		if err != nil || read[0].Len() != want {
			t.Fatalf("the trace does not have %d rows: %v", want, err)
		}
		for i := range want {
			row, swap := read[0].Row(i), frames-want+i+1
			if shown := swap != unreported && swap != frames; row.Shown != shown || shown && row.Display-row.CPU != period {
				t.Fatalf("the row of swap %d is %+v", swap, row)
			}
		}
	}
}

// A frame is shown after the next has begun, so its report comes with the one after that.
func TestAFrameThatStallsStillGetsItsReport(t *testing.T) {
	var file bytes.Buffer
	rows := tracer.New(&file, trace.Header{}, func(err error) { t.Error(err) })
	lengths := []time.Duration{time.Millisecond, time.Second, time.Millisecond, time.Second, time.Second, time.Millisecond, time.Millisecond}
	var now time.Duration
	for i, raw := range lengths {
		f := listen.Frame{Timed: true, Timing: timing.Frame{Raw: raw, Delta: raw}, Number: uint64(i)}
		if now += raw; i >= 2 {
			f.Reports = []listen.Report{{Frame: f.Number - 2, At: now}}
		}
		rows.Framed(&f)
	}
	if err := rows.Close(); err != nil {
		t.Fatal(err)
	}
	read, err := trace.Read(&file)
	if err != nil {
		t.Fatal(err)
	}
	for i := range len(lengths) - 2 {
		if !read[0].Row(i).Shown {
			t.Errorf("frame %d, which took %v, counts as not shown", i, lengths[i+1])
		}
	}
}
