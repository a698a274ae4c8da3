package trace

import (
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"
	"unicode/utf16"
)

func samples(t testing.TB) map[string]string {
	all := map[string]string{"own": fixture(t), "mangohud": mangoHudLog(8500*time.Microsecond, time.Millisecond)}
	for _, l := range layouts() {
		all[l.name] = l.capture(12)
	}
	return all
}

func toUTF16(text string, order binary.AppendByteOrder) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		out = order.AppendUint16(out, unit)
	}
	return string(out)
}

func replace(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

func rewrite(pattern, with string) func(string) string {
	compiled := regexp.MustCompile(pattern)
	return func(s string) string { return compiled.ReplaceAllString(s, with) }
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	decimalCommas := rewrite(`(\d)\.(\d)`, "$1,$2")
	quoteAll := func(s string) string { return rewrite(`[^,\n]+`, `"$0"`)(replace(`"`, "")(s)) }
	for name, save := range map[string]func(string) string{
		"BOM":                  func(s string) string { return "\ufeff" + s },
		"CRLF":                 replace("\n", "\r\n"),
		"CR":                   replace("\n", "\r"),
		"UTF-16 from a shell":  func(s string) string { return toUTF16("\ufeff"+replace("\n", "\r\n")(s), binary.LittleEndian) },
		"UTF-16BE":             func(s string) string { return toUTF16("\ufeff"+s, binary.BigEndian) },
		"semicolons":           replace(",", ";"),
		"decimal commas":       func(s string) string { return "sep=;\n" + decimalCommas(replace(",", ";")(s)) },
		"quoted commas":        func(s string) string { return decimalCommas(quoteAll(s)) },
		"one column of commas": func(s string) string { return rewrite(`(?m)\.(\d{4})$`, ",$1")(replace(",", ";")(s)) },
		"tabs":                 replace(",", "\t"),
		"quotes":               quoteAll,
		"spaces":               replace(",", " , "),
		"capitals":             strings.ToUpper,
		"small letters":        strings.ToLower,
		"title":                func(s string) string { return "Tuesday's \"run\", second try\n\n" + s },
		"blank rows":           replace("\n", "\n\n,,,\n  \n"),
		"padded rows":          replace("\n", ",,\n"),
		"no last line end":     func(s string) string { return strings.TrimSuffix(s, "\n") },
		"thousands":            rewrite(`(?m),(\d{1,3})(\d{3})(\d{3})$`, `,"$1,$2,$3"`),
		"Markdown":             func(s string) string { return "```csv\n" + s + "```\n" },
	} {
		for sample, text := range samples(t) {
			want := mustRead(t, text)[0]
			all, err := Read(iotest.OneByteReader(strings.NewReader(save(text))))
			if err != nil {
				t.Errorf("%s of %s: %v", name, sample, err)
			} else if got := all[0]; !slices.Equal(rows(got), rows(want)) || got.Header != want.Header ||
				got.Format != want.Format || !strings.EqualFold(got.Process, want.Process) || got.Notes != nil {
				t.Errorf("%s of %s: got %s, %+v, %q, notes %q, %v", name, sample, got.Format, got.Header, got.Process, got.Notes, rows(got))
			}
		}
	}
}

func TestQuotedNames(t *testing.T) {
	for cell, want := range map[string]string{
		"\"a, \"\"b\"\"\nc 🎮\"": "a, \"b\"\nc 🎮",
		`5" floppy`:             `5" floppy`,
	} {
		text := strings.ReplaceAll(layouts()[0].capture(6), "Spiel für 2.exe", cell)
		if r := mustRead(t, toUTF16("\ufeff"+text, binary.LittleEndian))[0]; r.Process != want || r.Len() != 4 {
			t.Errorf("%q: got %q with %d frames", cell, r.Process, r.Len())
		}
	}
}

func TestLastLineCutAnywhere(t *testing.T) {
	for sample, text := range samples(t) {
		start := strings.LastIndex(text[:len(text)-1], "\n") + 1
		without := rows(mustRead(t, text[:start])[0])
		for end := start + 1; end < len(text)-1; end++ {
			got := rows(mustRead(t, text[:end])[0])
			// A row that is cut just before its display time looks like one that has none.
			if text[end-1] == ',' && !strings.Contains(text[end:], ",") {
				got = got[:len(without)]
			}
			if !slices.Equal(got, without) {
				t.Errorf("%s ending in %q: the last frame is %+v", sample, text[start:end], got[len(got)-1])
			}
		}
		if r := mustRead(t, text[:start+3]+"\r\n")[0]; !slices.Equal(rows(r), without) || !strings.Contains(strings.Join(r.Notes, ""), "cut short") {
			t.Errorf("%s, cut and given a line end: %d frames, notes %q", sample, r.Len(), r.Notes)
		}
	}
}

func TestErrorsNameTheLineAndTheCause(t *testing.T) {
	const (
		own    = "cpu_ns,refreshes,steps,alpha,mode\n"
		legacy = "Application,ProcessID,TimeInSeconds,MsUntilDisplayed\n"
	)
	for _, c := range []struct{ text, want string }{
		{"", "the input is empty"},
		{"a,b\n1,2\n", `found no header with cpu_ns, or of PresentMon, OCAT, CapFrameX or MangoHud; the input starts with "a,b"`},
		{`{"Runs": []}`, "this is JSON"},
		{"\x1f\x8b\x08\x00", "gzip"},
		{"PK\x03\x04", "workbook"},
		{toUTF16("cpu_ns\n1\n", binary.LittleEndian), "save it as UTF-8"},
		{legacy + "\"Game\" demo,1,0.5,16\na,1,0.6,16\n", "line 2: a quote is opened and not closed"},
		{"0.1% Min FPS,Average FPS\n1,2\n", "summary"},
		{"# isotick trace version 2\nanything\n", "line 1: this trace is of version 2, and this program reads up to version 1; use a newer isotick"},
		{"#\n# reported_hz: fast\ncpu_ns\n1\n", `line 2: reported_hz is "fast"`},
		{"\ncpu_ns\n", "line 2: no whole frame"},
		{"cpu_ns,CPU_NS\n1,2\n", "line 1: two columns are named cpu_ns"},
		{"cpu_ns\n1\nNaN\n3\n", `line 3: cpu_ns is "NaN", which is not a number`},
		{"cpu_ns\n1\n#VALUE!\n3\n", `line 3: cpu_ns is "#VALUE!"`},
		{"cpu_ns,display_ns\n1,2\n,3\n4,5\n", `line 3: cpu_ns is ""`},
		{"cpu_ns\n1\n1e30\n", `line 3: cpu_ns is "1e30", which is out of range`},
		{"cpu_ns\n1\ncpu_ns\n1\n", "line 3: the header appears again"},
		{"cpu_ns\n1.23457E+11\n1.23474E+11\n1.2349E+11\n", "line 4: cpu_ns is \"1.2349E+11\": a spreadsheet has rounded it"},
		{"cpu_ns\n9\n8\n7\n6\n5\n", "line 3: time runs backward"},
		{"cpu_ns\n1\n\"2\n3\n4\n", "line 3: a quote is opened and not closed"},
		{own + "1,1,1,1.5,locked\n", `line 2: alpha is "1.5"`},
		{own + "1,1,0.5,0,locked\n", `line 2: steps is "0.5", which is not a count`},
		{own + "1,1,1,0,stuck\n", `line 2: mode is "stuck"`},
		{own + "1,1,1,0,free\n2,1\n3,1,1,0,free\n", "line 3: the row ends before the column steps"},
		{legacy + "a,1,0,5,16,5\n", "line 2: the row has 6 cells but the header has 4; if numbers have decimal commas"},
		{legacy + "a,x,0.5,16\n", `line 2: ProcessID is "x"`},
		{replace(",", ";")(legacy) + "a;1;1,234;16\n", `line 2: TimeInSeconds is "1,234", which may be a fraction or thousands`},
		{replace(",", ";")(legacy) + "a;1;0.984;16\na;1;1.000.667;16\n", `line 3: TimeInSeconds is "1.000.667", which is not a number like the others`},
		{"Application,ProcessID,CPUStartDateTime,FrameTime\n", "line 1: the header has no TimeInSeconds"},
		{"CPUStartQPC,DisplayLatency\n", "line 1: the header has no FrameTime"},
		{"CPUStartQPC,FrameTime\n0,5\n10,1\n30,9\n35,2\n", "the steps of CPUStartQPC do not match FrameTime"},
		{"CPUStartTime,MsBetweenAppStart,MsCPUBusy,MsUntilDisplayed\n0,5,4,9\n5,5,NA,9\n10,5,4,9\n", `line 3: MsCPUBusy is "NA"`},
		{"TimeInSeconds,MsInPresentAPI\n0.1,4\n0.2,NA\n0.3,4\n", `line 3: MsInPresentAPI is "NA"`},
		{`{"Runs":[{"CaptureData":{"TimeInSeconds":[1,2,3],"MsInPresentAPI":[4,null,4]}}]}`, `run 1: frame 2: MsInPresentAPI is "NA"`},
		{"delta_ns," + own + ",1,1,1,0,free\n", `line 2: delta_ns is ""`},
		{"fps,frametime\n60,16\n", "line 1: this MangoHud log lacks"},
	} {
		if _, err := Read(strings.NewReader(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %s", c.text, err, c.want)
		}
	}
}

func TestReadErrorIsNotTheEnd(t *testing.T) {
	broken := errors.New("broken")
	if _, err := Read(io.MultiReader(strings.NewReader(fixture(t)), iotest.ErrReader(broken))); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

// endless repeats a text for ever, and counts what it has given.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.read%len(e.text):])
	e.read += n
	return n, nil
}

// hugeFile says that it is over the limit.
type hugeFile struct {
	*endless
	fs.FileInfo
}

func (f hugeFile) Stat() (fs.FileInfo, error) { return f, nil }
func (hugeFile) Size() int64                  { return maxBytes + 1 }

func TestLimitsAreRefusedAtOnce(t *testing.T) {
	file := hugeFile{endless: &endless{text: "1\n"}}
	if _, err := Read(file); err == nil || !strings.Contains(err.Error(), "limit of 1 GiB") || file.read > 0 {
		t.Errorf("a huge file: %v, after %d bytes", err, file.read)
	}
	for text, want := range map[string]string{strings.Repeat("x", 4096): "line 1: it is over the limit of 64 KiB", "no\n": "found no header"} {
		stream := &endless{text: text}
		if _, err := Read(stream); err == nil || !strings.Contains(err.Error(), want) || stream.read > 2<<20 {
			t.Errorf("%.9q for ever: %v, after %d bytes", text, err, stream.read)
		}
	}
	for text, want := range map[string]string{"1\n": "line 102: the input is over the limit of 100 rows", "\"1\n1\"": "over the limit of 64 KiB"} {
		_, err := read(io.MultiReader(strings.NewReader("cpu_ns\n"), &endless{text: text}), maxBytes, 100)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q for ever: %v", text, err)
		}
	}
	for size, want := range map[int]error{10: nil, 11: errTooLarge} {
		if _, err := read(strings.NewReader("cpu_ns\n1\n2\n"[:size]), 10, maxRows); !errors.Is(err, want) {
			t.Errorf("%d bytes of 10: got %v", size, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range samples(f) {
		f.Add(text)
		f.Add(toUTF16("\ufeff"+replace(",", ";", ".", ",")(text), binary.LittleEndian))
	}
	f.Fuzz(func(t *testing.T, text string) {
		all, err := Read(strings.NewReader(text))
		if (err == nil) != (len(all) > 0) || err != nil && strings.ContainsAny(err.Error(), "\n\r\x1b") {
			t.Fatalf("%d recordings and error %q", len(all), err)
		}
		// Whatever was read survives being written and read again.
		for _, r := range all {
			var out strings.Builder
			w := NewWriter(&out, r.Header)
			want := rows(r)
			for _, row := range want {
				_ = w.Write(row) // Flush reports it
			}
			if err := w.Flush(); err != nil {
				t.Fatal(err)
			}
			again, err := Read(strings.NewReader(out.String()))
			if err != nil && r.backward.rows > 0 {
				continue
			}
			same := func(a, b Row) bool {
				return a.CPU == b.CPU && a.Display == b.Display && a.Shown == b.Shown && a.Frame.Steps == b.Frame.Steps
			}
			if err != nil || !slices.EqualFunc(rows(again[0]), want, same) {
				t.Fatalf("wrote %q, and reading it gave error %v or other rows", &out, err)
			}
		}
	})
}

func TestLaterRowSettlesTheDecimalMark(t *testing.T) {
	for later, want := range map[string]time.Duration{"2,5": 1, "2000.5": 1234, "1,234,567": 1234, "1\u00a0234,5": 1, "1'234'567,5": 1} {
		if got := mustRead(t, "cpu_ns;other\n1,234;x\n"+later+";y\n")[0].Row(0).CPU; got != want {
			t.Errorf("before %s: got %d", later, got)
		}
	}
}

func TestWhatIsNotANumber(t *testing.T) {
	for _, text := range []string{"-", ".", "e5", "1e", "1e1234", "inf", "0x10", "1 2", "1,23,456", "1.2.3", "1234,567.8", "1,234.567,8", "12 ms"} {
		if _, err := Read(strings.NewReader("cpu_ns;other\n1;x\n" + text + ";y\n9;z\n")); err == nil || !strings.Contains(err.Error(), "line 3") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
