package app_test

import (
	"archive/zip"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestACrashInAReleaseBuildGivesAReportThatReplays(t *testing.T) {
	s := newServer(t)
	s.manage()
	goTool(t, nil, "build", "-o", s.path("winegame"), "-ldflags=-s -w", "./testdata/winegame")
	goTool(t, nil, "build", "-o", s.path("frametrace"), "../../cmd/frametrace")
	p := s.launch(nil, "./winegame")
	p.press("winegame", "key space sleep 0.5 key p")
	report := checkCrashReport(s, "./winegame", p.end(2))
	if got := s.launch(nil, "./frametrace report "+report).end(0); !strings.Contains(got, "frames") {
		t.Errorf("frametrace printed:\n%s", got)
	}
}

// checkCrashReport is given the output of a game that has panicked. It replays the
// report that this names, and returns its path.
func checkCrashReport(s *server, game, output string) string {
	t := s.t
	planted := regexp.MustCompile(`panic: the game was told to panic at tick \d+, and drew \d+`)
	crash, report := planted.FindString(output), filepath.Join("saves", regexp.MustCompile(`report-[-\d]+\.zip`).FindString(output))
	archive, err := zip.OpenReader(s.path(report))
	if crash == "" || err != nil {
		t.Fatalf("there is no panic or no report (%v):\n%s", err, output)
	}
	defer func() { _ = archive.Close() }() // It is only read.
	text, err := fs.ReadFile(archive, "report.txt")
	for _, want := range []string{crash, "winegame/main.go:", "sha256:", ", OpenGL 4.", "monitor 1: "} {
		if !strings.Contains(string(text), want) {
			t.Errorf("the report lacks %q (%v):\n%s", want, err, text)
		}
	}
	if again := s.launch(nil, game+" -headless -replay "+report).end(2); planted.FindString(again) != crash {
		t.Errorf("the game said %q, and its replay:\n%s", crash, again)
	}
	return report
}
