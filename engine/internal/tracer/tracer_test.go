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
