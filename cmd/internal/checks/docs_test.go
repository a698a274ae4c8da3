package checks

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	goBlock = regexp.MustCompile("(?ms)^ *```go\n(.*?)^ *```")
	link    = regexp.MustCompile(`\]\(([^):]*?)(?:#([^)]*))?\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notSlug = regexp.MustCompile(`[^\pL\pN -]`)
)

// lines returns text with no spacing but single spaces and line ends.
func lines(text string) string {
	joined := "\n"
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			joined += strings.Join(words, " ") + "\n"
		}
	}
	return joined
}

// Each block of Go in the docs is a run of lines from a file that is compiled.
func TestDocsQuoteCompiledCode(t *testing.T) {
	var sources []string
	for _, name := range files(t, ".go") {
		sources = append(sources, lines(read(t, name)))
	}
	blocks := 0
	for _, page := range files(t, ".md") {
		for _, block := range goBlock.FindAllStringSubmatch(read(t, page), -1) {
			quoted := lines(block[1])
			if blocks++; !slices.ContainsFunc(sources, func(source string) bool { return strings.Contains("\n"+source, quoted) }) {
				t.Errorf("%s has code that is in no Go file:\n%s", page, block[1])
			}
		}
	}
	if blocks == 0 {
		t.Error("no code was found in the docs")
	}
}

func readmeProgram(t *testing.T) string {
	block := goBlock.FindStringSubmatch(read(t, "README.md"))
	if block == nil {
		t.Fatal("the README has no program")
	}
	return block[1]
}

func TestTheReadmeShowsHelloWhole(t *testing.T) {
	if readmeProgram(t) != read(t, "cmd/hello/main.go") {
		t.Error("the README's first program is not cmd/hello/main.go")
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range files(t, ".md") {
		if path.Dir(page) == "docs" && !strings.Contains(read(t, "README.md"), "("+page+")") {
			t.Errorf("the README does not list %s", page)
		}
		for _, l := range link.FindAllStringSubmatch(goBlock.ReplaceAllString(read(t, page), ""), -1) {
			target := path.Join(path.Dir(page), l[1])
			if l[1] == "" {
				target = page
			}
			if _, err := os.Stat(path.Join(root, target)); err != nil {
				t.Errorf("%s links to %s, which is not there", page, target)
			} else if l[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(read(t, target), -1), func(h []string) bool {
				return strings.ReplaceAll(notSlug.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == l[2]
			}) {
				t.Errorf("%s links to #%s, which %s lacks", page, l[2], target)
			}
		}
	}
}
