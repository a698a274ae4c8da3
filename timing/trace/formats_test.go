package trace

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func mustRead(t testing.TB, text string) []*Recording {
	t.Helper()
	all, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func rows(r *Recording) []Row {
	all := make([]Row, r.Len())
	for i := range all {
		all[i] = r.Row(i)
	}
	return all
}

// truth is a made-up frame. Its times are whole microseconds, which every layout can hold.
type truth struct {
	start, present, next, display time.Duration
	shown                         bool
}

func madeUpFrame(i int) truth {
	start := func(i int) time.Duration {
		return 1500*time.Millisecond + time.Duration(i*11_003+i*i%7*41)*time.Microsecond
	}
	f := truth{start: start(i), next: start(i + 1), shown: i%4 != 2}
	f.present = f.next - time.Duration(300+i%3*25)*time.Microsecond
	f.display = f.present + time.Duration(14_020+i%5*310)*time.Microsecond
	return f
}

func ms(d time.Duration) float64 { return d.Seconds() * 1e3 }

// orNA is a time in milliseconds if the frame was shown.
func (f truth) orNA(d time.Duration) string {
	if !f.shown {
		return "NA"
	}
	return fmt.Sprintf("%.4f", ms(d))
}

// A layout spells the columns that follow Application, ProcessID and SwapChainAddress.
type layout struct {
	name, format, above, header string
	row                         func(truth) string
}

func layouts() []layout {
	const legacy = "Dropped,TimeInSeconds,msInPresentAPI,msUntilDisplayed"
	legacyRow := func(f truth) string {
		if !f.shown {
			return fmt.Sprintf("1,%.6f,%.3f,0.000", f.present.Seconds(), ms(f.next-f.present))
		}
		return fmt.Sprintf("0,%.6f,%.3f,%.3f", f.present.Seconds(), ms(f.next-f.present), ms(f.display-f.present))
	}
	const uptime = 9_000_000_000_000
	return []layout{
		{"1", "PresentMon 1", "", legacy, legacyRow},
		{"ocat", "OCAT", "", legacy + ",Motherboard,Comment", legacyRow},
		{"capframex", "CapFrameX", "//GameName=Game\n//Comment=\"fps, frametime\n", legacy, legacyRow},
		{"2.0 ms", "PresentMon 2.0", "", "CPUStartTime,FrameTime,DisplayLatency", func(f truth) string {
			return fmt.Sprintf("%.4f,%.4f,%s", ms(f.start), ms(f.next-f.start), f.orNA(f.display-f.start))
		}},
		{"2.0 seconds", "PresentMon 2.0", "", "CPUStartTime,CPUBusy,CPUWait,DisplayLatency", func(f truth) string {
			return fmt.Sprintf("%.6f,%.4f,%.4f,%s", f.start.Seconds(), ms(f.present-f.start), ms(f.next-f.present), f.orNA(f.display-f.start))
		}},
		{"2.0 at 10 MHz", "PresentMon 2.0", "", "FrameType,CPUStartQPC,FrameTime,DisplayLatency", func(f truth) string {
			return fmt.Sprintf("Application,%d,%.4f,%s", uptime+f.start/100, ms(f.next-f.start), f.orNA(f.display-f.start))
		}},
		{"2.3.1 at 24 MHz", "PresentMon 2.3.1", "", "MsUntilDisplayed,CPUStartQPC,MsBetweenAppStart,MsCPUBusy", func(f truth) string {
			return fmt.Sprintf("%s,%d,%.4f,%.4f", f.orNA(f.display-f.present), uptime+f.start*24/1000, ms(f.next-f.start), ms(f.present-f.start))
		}},
		{"2.3.1 ms", "PresentMon 2.3.1", "", "TimeInSeconds,MsUntilDisplayed,CPUStartTimeInMs,MsBetweenAppStart,MsCPUBusy", func(f truth) string {
			return fmt.Sprintf("%.6f,%s,%.4f,%.4f,%.4f", f.present.Seconds(), f.orNA(f.display-f.present), ms(f.start), ms(f.next-f.start), ms(f.present-f.start))
		}},
	}
}

// capture records a game's first n presents, among half as many of another process.
func (l layout) capture(n int) string {
	if strings.HasPrefix(l.format, "PresentMon 2") {
		n-- // it writes a frame only when the next has started
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%sApplication,ProcessID,SwapChainAddress,%s\n", l.above, l.header)
	for i := range n {
		if i%2 == 0 {
			fmt.Fprintf(&text, "other.exe,7,0x0,%s\n", l.row(madeUpFrame(i/2)))
		}
		fmt.Fprintf(&text, "Spiel für 2.exe,42,0x0000ab,%s\n", l.row(madeUpFrame(i)))
	}
	return text.String()
}

func TestEveryLayoutGivesTheSameFrames(t *testing.T) {
	const presents = 20
	var want []Row
	origin := madeUpFrame(1).start
	for i := 1; i < presents-1; i++ {
		f := madeUpFrame(i)
		row := Row{CPU: f.start - origin, Shown: f.shown}
		if f.shown {
			row.Display = f.display - origin
		}
		if i > 1 {
			row.Frame.Raw = f.start - madeUpFrame(i-1).start
		}
		want = append(want, row)
	}
	for _, l := range layouts() {
		t.Run(l.name, func(t *testing.T) {
			all := mustRead(t, l.capture(presents))
			r := all[0]
			if len(all) != 2 || r.Format != l.format || r.Process != "Spiel für 2.exe" || r.PID != 42 || r.SwapChain != "0xAB" || all[1].Process != "other.exe" {
				t.Errorf("%d recordings, the first of %q: %q, %d, %q", len(all), r.Format, r.Process, r.PID, r.SwapChain)
			}
			if !slices.Equal(rows(r), want) {
				t.Errorf("got  %v\nwant %v", rows(r), want)
			}
		})
	}
}

func TestSwapChainsOfOneProcessAreApart(t *testing.T) {
	text := strings.ReplaceAll(layouts()[0].capture(20), "other.exe,7,", "Spiel für 2.exe,42,")
	if all := mustRead(t, text); len(all) != 2 || all[0].Len() != 18 || all[1].SwapChain != "0x0" {
		t.Errorf("got %d recordings, the first of %d frames", len(all), all[0].Len())
	}
}

func TestGeneratedFramesAreLeftOut(t *testing.T) {
	clean := layouts()[5].capture(20)
	r := mustRead(t, clean+"Spiel für 2.exe,42,0xAB,AMD AFMF,NA,NA,9.0\n")[0]
	if !slices.Equal(rows(r), rows(mustRead(t, clean)[0])) || len(r.Notes) != 1 {
		t.Errorf("got %d frames, notes %q", r.Len(), r.Notes)
	}
}

// mangoHudLog has frames of 8.5 ms, logged at an interval, with frame times in a unit.
func mangoHudLog(interval, unit time.Duration) string {
	text := "os,cpu,gpu,ram,kernel,driver,cpuscheduler\nLinux,\"A, B\",C,16,6.1,Mesa,none\nfps,frametime,cpu_load,elapsed\n"
	for i := range 12 {
		text += fmt.Sprintf("117.647,%g,31.5,%d\n", 8.5e6/float64(unit), time.Duration(i+1)*interval)
	}
	return text
}

func TestMangoHud(t *testing.T) {
	const frame = 8500 * time.Microsecond
	for _, unit := range []time.Duration{time.Microsecond, time.Millisecond} {
		for _, interval := range []time.Duration{frame, 100 * time.Millisecond, time.Millisecond} {
			r := mustRead(t, mangoHudLog(interval, unit))[0]
			sampled := interval != frame
			if row := r.Row(3); r.Format != "MangoHud" || r.Len() != 12 || row.CPU != 4*interval || row.Frame.Raw != frame || row.Shown {
				t.Errorf("every %v in %v: %s, %d rows, %+v", interval, unit, r.Format, r.Len(), row)
			}
			if r.Sampled != sampled || strings.Contains(strings.Join(r.Notes, ""), "log_interval=0") != sampled {
				t.Errorf("every %v in %v: sampled is %v, notes %q", interval, unit, r.Sampled, r.Notes)
			}
		}
	}
}

func TestPlainTraceKeepsEveryDigit(t *testing.T) {
	r := mustRead(t, "cpu_ns\n1800000000000000001\n1800000000016666668\n1800000000000000002\n")[0]
	if r.Paced || r.Row(0).CPU != 1800000000000000001 || r.Row(1).Frame.Raw != 16666667 || r.Row(2).Frame.Raw != 0 {
		t.Errorf("got %+v", rows(r))
	}
	if len(r.Notes) != 1 || !strings.Contains(r.Notes[0], "backward at line 4") {
		t.Errorf("notes %q", r.Notes)
	}
}

func TestRowsCrossBuffers(t *testing.T) {
	var text strings.Builder
	text.WriteString("cpu_ns\n")
	const n = 30_000
	for i := range n {
		fmt.Fprintf(&text, "%d\r\n", i)
	}
	all := rows(mustRead(t, text.String())[0])
	for i, row := range all {
		if len(all) != n || row.CPU != time.Duration(i) {
			t.Fatalf("row %d of %d is %+v", i, len(all), row)
		}
	}
}

func TestUnstatedTimesThatNoFrameNeedsAreNoFault(t *testing.T) {
	// The starts are coarse, so each gives way to the frame time above it, if there is one.
	r := mustRead(t, `CPUStartTime,MsBetweenAppStart,MsCPUBusy,MsUntilDisplayed
100,10,4,9
110,10,NA,NA
120,NA,4,9
130,10,4,9
140,10,4,9
`)[0]
	for i, row := range rows(r) {
		start := time.Duration(i) * 10 * time.Millisecond
		if r.Len() != 4 || row.CPU != start || row.Shown != (i > 0) || row.Shown && row.Display != start+13*time.Millisecond {
			t.Errorf("frame %d of %d is %+v", i, r.Len(), row)
		}
	}
}
