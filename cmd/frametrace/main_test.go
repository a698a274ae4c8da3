package main

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/isotick/isotick/cmd/frametrace/internal/analysis"
	"github.com/isotick/isotick/cmd/frametrace/internal/view"
	"github.com/isotick/isotick/timing"
	"github.com/isotick/isotick/timing/trace"
)

// madeUp calls f for n frames on a 59.94 Hz display, with late wake-ups and a
// missed refresh every 700 frames.
func madeUp(n int, f func(start, display time.Duration)) {
	rng := rand.New(rand.NewPCG(1, 2))
	refreshes := int64(0)
	at := func() time.Duration { return time.Duration(refreshes * 1001e6 / 60) }
	for i := range n {
		start := at() + time.Duration(rng.ExpFloat64()*300e3)
		if refreshes++; i%700 == 400 {
			refreshes++
		}
		f(start, at())
	}
}

func plainTrace(n int) string {
	var csv strings.Builder
	csv.WriteString("# reported_hz: 60\ncpu_ns,display_ns\n")
	madeUp(n, func(start, display time.Duration) { fmt.Fprintf(&csv, "%d,%d\n", start, display) })
	return csv.String()
}

// capture has 60 frames of the named game, and 30 and 15 of two windows of another process.
func capture(game string) string {
	var csv strings.Builder
	csv.WriteString("Application,ProcessID,SwapChainAddress,CPUStartTime,FrameTime,DisplayLatency\n")
	for k, window := range []string{game + ",10,0xA0", "Tool.exe,20,0x00B0", "Tool.exe,20,0xC0"} {
		for i := range 60>>k + 1 {
			fmt.Fprintf(&csv, "%s,%d.0,20.0,30.0\n", window, 20*i)
		}
	}
	return csv.String()
}

type result struct {
	status   int
	out, err string
}

func frametrace(in io.Reader, args ...string) result {
	var out, err strings.Builder
	status := run(args, console{in, &out, &err})
	return result{status, out.String(), err.String()}
}

func succeed(t testing.TB, in string, args ...string) string {
	t.Helper()
	r := frametrace(strings.NewReader(in), args...)
	if r.status != 0 {
		t.Fatalf("%q: status %d: %s", args, r.status, r.err)
	}
	return r.out
}

func write(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestPacePrintsThePacersDecisions(t *testing.T) {
	const frames = 500
	for _, c := range []struct {
		args []string
		want trace.Header
	}{
		{nil, trace.Header{StepRate: timing.Hz(60), Refresh: timing.Hz(60)}},
		{[]string{"-rate", "25", "-refresh", "0"}, trace.Header{StepRate: timing.Hz(25)}},
	} {
		out := succeed(t, "", append([]string{"pace", write(t, "t.csv", plainTrace(frames))}, c.args...)...)
		all, err := trace.Read(strings.NewReader(out))
		if err != nil || all[0].Header != c.want || all[0].Len() != frames {
			t.Fatalf("%q: error %v reading %.200s", c.args, err, out)
		}
		pacer, err := timing.NewPacer(timing.Config{StepRate: c.want.StepRate, Refresh: c.want.Refresh})
		if err != nil {
			t.Fatal(err)
		}
		i := 0
		madeUp(frames, func(start, display time.Duration) {
			got, want := all[0].Row(i), trace.Row{CPU: start, Frame: pacer.Frame(timing.Reading(start)), Display: display, Shown: true}
			if math.Abs(got.Frame.Alpha-want.Frame.Alpha) <= 1e-9 {
				got.Frame.Alpha = want.Frame.Alpha
			}
			if i++; got != want {
				t.Fatalf("%q, row %d: got %+v, want %+v", c.args, i, got, want)
			}
		})
	}
}

func TestTextReport(t *testing.T) {
	text := succeed(t, succeed(t, plainTrace(1200), "pace"), "report", "-")
	for _, want := range []string{
		"standard input: isotick trace, 1200 frames in 20.04 s",
		"Steps       60.0", "Refresh     59.940 Hz by display times; 60 Hz reported\n", "Vsync       held\n",
		"Missed      2 refreshes, at 6.66 s, 18.35 s\n", "Stalls      none\n", "rounded to 60 Hz", "A frame came late twice",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestChoosingAProcess(t *testing.T) {
	for args, want := range map[string]analysis.Window{
		"":                  {Process: "Game.exe", PID: 10, SwapChain: "0xA0", Frames: 60},
		"-process tool":     {Process: "Tool.exe", PID: 20, SwapChain: "0xB0", Frames: 30},
		"-process TOOL.EXE": {Process: "Tool.exe", PID: 20, SwapChain: "0xB0", Frames: 30},
		"-process 20":       {Process: "Tool.exe", PID: 20, SwapChain: "0xB0", Frames: 30},
		"-swapchain 0x00c0": {Process: "Tool.exe", PID: 20, SwapChain: "0xC0", Frames: 15},
	} {
		var r analysis.Report
		err := json.Unmarshal([]byte(succeed(t, capture("Game.exe"), strings.Fields("report -json "+args)...)), &r)
		if err != nil || r.Window != want || len(r.Others) != 2 || r.FrameTime.P50 != 20 {
			t.Errorf("%q: got %+v and %v", args, r.Window, err)
		}
	}
	for _, command := range []string{"report", "pace"} {
		if r := frametrace(strings.NewReader(capture("Game.exe")), command); !strings.Contains(r.out+r.err, "the busiest of 3") {
			t.Errorf("%s does not say what it took: %+v", command, r)
		}
	}
}

// svgText returns the text of a picture, which must be well formed and made only of shapes.
func svgText(t *testing.T, svg []byte) string {
	t.Helper()
	var text strings.Builder
	for d := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return text.String()
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.CharData:
			text.Write(token)
		case xml.StartElement:
			if !strings.Contains(" svg title rect path polyline text ", " "+token.Name.Local+" ") {
				t.Fatalf("the picture has an element %s", token.Name.Local)
			}
			for _, a := range token.Attr {
				if strings.Contains(a.Value, "NaN") || strings.Contains(a.Value, "Inf") {
					t.Fatalf("%s of %s is %.100s", a.Name.Local, token.Name.Local, a.Value)
				}
			}
		}
	}
}

func TestNamesStayPlainText(t *testing.T) {
	const active = "\x1b\x07\u009b\u202e\x00"
	in, path := capture("<b>R&D</b>"+active+"2.exe"), filepath.Join(t.TempDir(), "plot.svg")
	succeed(t, in, "report", "-svg", path)
	svg, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"text":    succeed(t, in, "report"),
		"others":  succeed(t, in, "report", "-process", "20"),
		"picture": svgText(t, svg),
		"error":   frametrace(strings.NewReader(in), "report", "-process", "nobody").err,
		"pace":    frametrace(strings.NewReader(in), "pace").err,
	} {
		if strings.ContainsAny(text, active) || !strings.Contains(text, "<b>R&D</b>") {
			t.Errorf("%s: %q", name, text)
		}
	}
}

func TestFailuresAreOneLine(t *testing.T) {
	good, folder := write(t, "good.txt", plainTrace(30)), t.TempDir()
	sampled := write(t, "hud.csv", "fps,frametime,elapsed\n100,10,100000000\n100,10,200000000\n100,10,300000000\n")
	for _, c := range []struct {
		status int
		want   string
		args   []string
	}{
		{2, "no command", nil},
		{2, "not a command", []string{good}},
		{2, "not defined: -nope", []string{"report", "-nope", good}},
		{2, "one at a time", []string{"report", good, good}},
		{2, "-refresh: give a rate such as 60", []string{"report", "-refresh", "-60", good}},
		{2, "-rate", []string{"pace", "-rate", "0", good}},
		{2, "-rate", []string{"pace", "-rate", "NaN", good}},
		{2, "could overwrite", []string{"report", "-svg", good, good}},
		{2, "could overwrite", []string{"report", "-svg", sampled}},
		{2, "needs a file's name", []string{"report", "-svg", "-json", good}},
		{1, "cannot write", []string{"report", "-svg", filepath.Join(folder, "no", "plot.svg")}},
		{1, "cannot write", []string{"report", "-svg", folder}},
		{1, "check the path", []string{"report", filepath.Join(folder, "two\nlines")}},
		{1, "is a folder", []string{"pace", folder}},
		{1, "names no processes", []string{"report", "-process", "game", good}},
		{1, "at least two frames", []string{"report", write(t, "one.csv", "cpu_ns\n1\n")}},
		{1, "bad.csv: line 3", []string{"pace", write(t, "bad.csv", "cpu_ns\n1\nx\n")}},
		{1, "log_interval=0", []string{"pace", sampled}},
	} {
		// None of these may get as far as reading standard input.
		r := frametrace(iotest.ErrReader(errors.New("read")), c.args...)
		if r.status != c.status || r.out != "" || strings.Count(r.err, "\n") != 1 || !strings.Contains(r.err, c.want) {
			t.Errorf("%q: got %+v, want status %d and %q", c.args, r, c.status, c.want)
		}
	}
}

func TestFailureLeavesThePictureAlone(t *testing.T) {
	old := write(t, "old.svg", "precious")
	fresh := filepath.Join(t.TempDir(), "fresh.svg")
	for _, path := range []string{old, fresh} {
		if r := frametrace(strings.NewReader("junk"), "report", "-svg", path); r.status != 1 {
			t.Errorf("got %+v", r)
		}
	}
	if text, _ := os.ReadFile(old); string(text) != "precious" {
		t.Errorf("the old picture is now %q", text)
	}
	if _, err := os.Stat(fresh); err == nil {
		t.Error("an empty picture was left")
	}
}

func TestUnwritableOutput(t *testing.T) {
	_, closed := io.Pipe()
	_ = closed.Close()
	for _, command := range []string{"report", "pace"} {
		var message strings.Builder
		if status := run([]string{command}, console{strings.NewReader(plainTrace(30)), closed, &message}); status != 1 || !strings.Contains(message.String(), "cannot write") {
			t.Errorf("%s: status %d, %q", command, status, &message)
		}
	}
}

func TestHelp(t *testing.T) {
	for args, want := range map[string]string{"-h": "frametrace pace", "report -h": "-svg file", "pace -h": "-rate Hz"} {
		if out := succeed(t, "", strings.Fields(args)...); !strings.Contains(out, want) {
			t.Errorf("%s: %s", args, out)
		}
	}
}

// FuzzReport checks that whatever can be read can be reported in every form.
func FuzzReport(f *testing.F) {
	f.Add(plainTrace(40))
	f.Add(succeed(f, plainTrace(40), "pace"))
	f.Add(strings.Replace(succeed(f, plainTrace(40), "pace"), "display_ns", "other", 1))
	f.Add(capture("a"))
	f.Add("fps,frametime,elapsed\n100,10,100000000\n100,0,200000000\n1,900,300000000\n")
	f.Add("cpu_ns,display_ns\n-4e18,4e18\n4e18,-4e18\n-4e18,4e18\n0,0\n0,0\n")
	f.Fuzz(func(t *testing.T, text string) {
		all, err := trace.Read(strings.NewReader(text))
		if err != nil {
			return
		}
		r, err := analysis.Analyze(all[0], analysis.Options{Others: all[1:], Refresh: new(input).reported(all[0])})
		if err != nil {
			return
		}
		if _, err := view.JSON(r); err != nil {
			t.Error(err)
		}
		for line := range strings.SplitSeq(string(view.Text(r))+svgText(t, view.SVG(r)), "\n") {
			if line != analysis.Plain(line) {
				t.Errorf("not plain text: %q", line)
			}
		}
	})
}
