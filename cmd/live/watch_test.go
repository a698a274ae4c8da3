package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyNewContentOfAGamesOwnFilesCounts(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(name, content string) string {
		path, err := filepath.Abs(name)
		if err != nil || os.WriteFile(path, []byte(content), 0o600) != nil {
			t.Fatalf("cannot write %s", name)
		}
		return path
	}
	w := &watcher{saved: make(chan string, 1), named: outputsIn([]string{"-level", "one.txt", "-trace", "t.csv", "--screenshot=s.png"}), sums: map[string][32]byte{}}
	for _, c := range []struct {
		name, content string
		counts        bool
	}{
		{"main.go", "1", true}, {"main.go", "1", false}, {"main.go", "2", true},
		{"one.txt", "1", true}, {"hero.png", "1", true},
		{"t.csv", "1", false}, {"s.png", "1", false}, {"slot.save", "1", false},
		{"main_test.go", "1", false}, {".main.go.swp", "1", false}, {"main.go~", "1", false},
	} {
		if path := write(c.name, c.content); !w.ignores(path) {
			w.report(map[string]bool{path: true})
		}
		if got := len(w.saved) > 0; got != c.counts {
			t.Errorf("writing %q to %s counts: %v", c.content, c.name, got)
		}
		w.saved = make(chan string, 1)
	}
}
