package trace

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/isotick/isotick/timing"
)

// version1 is the content of testdata/version1.csv. That file never changes:
// every release must read it.
func version1() (Header, []Row) {
	return Header{StepRate: timing.Rate{Num: 60000, Den: 1001}, Refresh: timing.Hz(144)}, []Row{
		{1000, timing.Frame{Mode: timing.Free}, 6945444, true, ""},
		{6985000, timing.Frame{Refreshes: 1, Alpha: 0.41625, Mode: timing.Locked, Raw: 6984000, Delta: 6944444}, 13889888, true, ""},
		{20901000, timing.Frame{Refreshes: 2, Steps: 1, Alpha: 0.248750001, Mode: timing.Locked, Raw: 13916000, Delta: 13888889}, 0, false, ""},
		{27790123, timing.Frame{Alpha: 0.661684, Mode: timing.Raw, Raw: 6889123, Delta: 6889123}, 34723221, true, ""},
	}
}

func fixture(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("testdata/version1.csv")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestReadsVersion1(t *testing.T) {
	header, want := version1()
	r := mustRead(t, fixture(t))[0]
	if r.Header != header || !r.Paced || r.Notes != nil || !slices.Equal(rows(r), want) {
		t.Errorf("got %+v, notes %q and %+v", r.Header, r.Notes, rows(r))
	}
}

// The column late_cause was added without a new version, since older readers pass over it.
func TestWritesAndReadsLateCauses(t *testing.T) {
	header, want := version1()
	file, err := os.ReadFile("testdata/version1-late-cause.csv")
	if err != nil {
		t.Fatal(err)
	}
	want[2].LateCause = "system pair[a b]"
	if got := rows(mustRead(t, string(file))[0]); !slices.Equal(got, want) {
		t.Errorf("read %+v", got)
	}
	want[2].LateCause = "system pair[a,b]"
	var out bytes.Buffer
	w := NewWriter(&out, header)
	for _, row := range want {
		if err := w.Write(row); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Flush(); err != nil || out.String() != strings.ReplaceAll(string(file), "\r\n", "\n") {
		t.Errorf("got error %v and\n%s", err, &out)
	}
}

func TestAlphaIsNeverRoundedToAStep(t *testing.T) {
	if got := string(appendAlpha(nil, math.Nextafter(1, 0))); got != "0.999999999" {
		t.Errorf("got %s", got)
	}
}

func TestWriteDoesNotAllocate(t *testing.T) {
	header, rows := version1()
	w := NewWriter(io.Discard, header)
	if n := testing.AllocsPerRun(5000, func() { _ = w.Write(rows[1]) }); n != 0 {
		t.Errorf("%v allocations a row", n)
	}
}

func TestWriteErrorIsKept(t *testing.T) {
	_, closed := io.Pipe()
	_ = closed.Close()
	w := NewWriter(closed, Header{})
	for _, err := range []error{w.Flush(), w.Write(Row{}), w.Flush()} {
		if !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("got %v", err)
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	header, rows := version1()
	w := NewWriter(io.Discard, header)
	for b.Loop() {
		_ = w.Write(rows[1])
	}
}
