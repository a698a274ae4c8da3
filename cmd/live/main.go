// Live runs a game, and keeps your place in it while you change its code.
//
//	go run github.com/isotick/isotick/cmd/live ./mygame [the game's flags]
//
// When a source or asset file is saved, it builds the game again, runs the input so
// far through the new code, and gives control back at the same tick. In the game, F1
// and F2 mark a stretch that then plays over and over, and F4 takes control again.
// In the terminal, Enter starts from the beginning, and Ctrl-C ends it all.
//
// It works with any game that calls app.Main or App.Launch. Set GOFLAGS to pass flags
// to go build.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
)

const usage = `usage: live PACKAGE [the game's flags]

Runs a game, such as ./mygame. When a file is saved, it builds the game again and
goes on from the same tick. F1 and F2 mark a stretch to repeat, and F4 takes control.
`

func main() {
	if len(os.Args) < 2 || strings.HasPrefix(os.Args[1], "-") {
		fmt.Fprint(os.Stderr, usage)
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := run(ctx, os.Args[1], os.Args[2:])
	stop()
	if err != nil {
		say("%v", err)
		os.Exit(1)
	}
}

// say prints a line among the game's own output.
func say(format string, values ...any) { fmt.Fprintf(os.Stderr, "live: "+format+"\n", values...) }

// run supervises the game until the player closes it or ctx is done.
func run(ctx context.Context, pkg string, flags []string) (err error) {
	files, err := watch(pkg, flags)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, files.close()) }()
	folder, err := os.MkdirTemp("", "isotick-live-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	s := &supervisor{pkg: pkg, flags: flags, folder: folder}
	return s.run(ctx, files.saved, enterPresses(os.Stdin))
}

// enterPresses returns a channel that gets a value for each line typed.
func enterPresses(terminal io.Reader) <-chan struct{} {
	presses := make(chan struct{})
	go func() {
		for lines := bufio.NewScanner(terminal); lines.Scan(); {
			presses <- struct{}{}
		}
	}()
	return presses
}
