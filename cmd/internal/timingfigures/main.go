// Timingfigures prints the table in docs/timing.md and draws its plot, from runs
// on the virtual display. They are seeded, so the figures do not depend on the
// machine.
//
//	go run ./cmd/internal/timingfigures -svg docs/img/timing-frames.svg
package main

import (
	"flag"
	"fmt"
	"os"
)

func main() {
	svg := flag.String("svg", "", "also draw the plot in this `file`")
	flag.Parse()
	if err := run(*svg); err != nil {
		fmt.Fprintln(os.Stderr, "timingfigures:", err)
		os.Exit(1)
	}
}

func run(svgPath string) error {
	text, err := table()
	if err != nil {
		return err
	}
	fmt.Print(text)
	if svgPath == "" {
		return nil
	}
	picture, err := plot()
	if err != nil {
		return err
	}
	return os.WriteFile(svgPath, []byte(picture), 0o644)
}
