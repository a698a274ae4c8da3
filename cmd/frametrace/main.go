package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/isotick/isotick/cmd/frametrace/internal/analysis"
)

const usage = `frametrace says why a game stutters.

  frametrace report [flags] FILE   refresh rate, vsync, frame times, misses and stalls
  frametrace pace [flags] FILE     what isotick's pacer decides for each frame, as CSV

FILE is an isotick trace (-trace FILE.csv), a table with a cpu_ns column, or a
log of PresentMon, OCAT, CapFrameX, FrameView or MangoHud. "-" is standard input.
Add -h after a command for its flags.
`

// console is the standard streams.
type console struct {
	in       io.Reader
	out, err io.Writer
}

// A usageError is a mistake on the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

func usagef(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }

func main() {
	os.Exit(run(os.Args[1:], console{os.Stdin, os.Stdout, os.Stderr}))
}

// run returns the exit status: 2 for a bad command line, and 1 for any other failure.
func run(args []string, c console) int {
	err := dispatch(args, c)
	if err == nil || errors.Is(err, flag.ErrHelp) {
		return 0
	}
	fmt.Fprintln(c.err, "frametrace:", analysis.Plain(err.Error()))
	if errors.As(err, new(usageError)) {
		return 2
	}
	return 1
}

func dispatch(args []string, c console) error {
	if len(args) == 0 {
		return usagef(`no command; run "frametrace report FILE", or "frametrace -h" for help`)
	}
	switch args[0] {
	case "report":
		return report(args[1:], c)
	case "pace":
		return pace(args[1:], c)
	case "help", "-h", "-help", "--help":
		fmt.Fprint(c.out, usage)
		return nil
	}
	return usagef("%q is not a command; put report or pace first", args[0])
}

func outputError(err error) error {
	if err != nil {
		return fmt.Errorf("cannot write the output: %w; send it elsewhere", err)
	}
	return nil
}
