// Loopfigures prints the table in docs/pacing.md: what a player gets from the whole
// loop, and from a plain one, on the virtual display. The runs are seeded, so the
// figures do not depend on the machine.
//
//	go run ./cmd/internal/loopfigures
package main

import (
	"fmt"
	"os"
	"strings"
)

func main() {
	rows, err := measureAll()
	if err != nil {
		fmt.Fprintln(os.Stderr, "loopfigures:", err)
		os.Exit(1)
	}
	fmt.Print(table(rows))
}

// A row is one scenario under each loop.
type row struct {
	scenario
	plain, blind, told result
}

func measureAll() (rows []row, err error) {
	for _, s := range scenarios {
		r := row{scenario: s}
		if r.plain, err = s.runPlain(); err != nil {
			return nil, err
		}
		if r.blind, err = s.runEngine(false); err != nil {
			return nil, err
		}
		if r.told, err = s.runEngine(true); err != nil {
			return nil, err
		}
		rows = append(rows, r)
	}
	return rows, nil
}

func table(rows []row) string {
	var b strings.Builder
	b.WriteString("| display | load, in refreshes | plain loop | isotick, no reports | isotick, with reports |\n|---|---|--:|--:|--:|\n")
	for _, r := range rows {
		fmt.Fprintf(&b, "| %s | %s | %v | %v | %v |\n", r.display.name, r.load.name, r.plain, r.blind, r.told)
	}
	return b.String()
}
