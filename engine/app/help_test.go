package app

import (
	"flag"
	"strings"
	"testing"
)

func TestHelpListsTheGamesFlagsFirstAndEveryOtherOnce(t *testing.T) {
	var help strings.Builder
	defer flag.CommandLine.SetOutput(nil)
	flag.CommandLine.SetOutput(&help)
	own, standard := new(flag.FlagSet), new(App).standardFlags()
	own.Int("zombies", 7, "how many there are")
	printHelp(copyFlags(own), standard)

	first, rest, _ := strings.Cut(help.String(), "\nThe window:\n")
	if !strings.Contains(first, "-zombies") || !strings.Contains(first, "(default 7)") || strings.Count(first, "\n  -") != 1 {
		t.Errorf("the help begins with %q", first)
	}
	standard.VisitAll(func(f *flag.Flag) {
		if n := strings.Count("\n"+rest, "\n  -"+f.Name+" "); n != 1 {
			t.Errorf("-%s is listed %d times", f.Name, n)
		}
	})
}
