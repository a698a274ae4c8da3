package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// These two are agreed with package app, whose live.go is the game's side.
const (
	liveVariable  = "ISOTICK_LIVE"
	restartStatus = 75
)

// stopWait is how long a game has to stop by itself. It may be in an endless loop.
const stopWait = 3 * time.Second

// noticeLength is how many bytes of a notice a window has room for.
const noticeLength = 1500

// A game is one process. A nil one is none, and its methods do nothing.
type game struct {
	process *os.Process
	input   io.WriteCloser
	exited  chan int // gets its status
}

// start runs a game, which keeps its place in the file named handoff, and in others beside it.
func start(program string, flags []string, handoff string) (*game, error) {
	command := exec.Command(program, flags...)
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), liveVariable+"="+handoff), os.Stdout, os.Stderr
	input, err := command.StdinPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start the game: %w", err)
	}
	g := &game{command.Process, input, make(chan int, 1)}
	go func() {
		_ = command.Wait() // The status tells all.
		g.exited <- command.ProcessState.ExitCode()
	}()
	return g, nil
}

// exit returns the channel that gets the process's status when it ends.
func (g *game) exit() <-chan int {
	if g == nil {
		return nil
	}
	return g.exited
}

// show has the game draw a notice over its picture.
func (g *game) show(notice string) {
	if g != nil {
		fmt.Fprintf(g.input, "%q\n", strings.ToValidUTF8(notice[:min(len(notice), noticeLength)], ""))
	}
}

// stop asks the game to end, which completes its saves and its input, and waits for that.
func (g *game) stop() {
	if g == nil {
		return
	}
	_ = g.input.Close() // It is closed already if the game has ended.
	select {
	case <-g.exited:
	case <-time.After(stopWait):
		say("the game does not answer, so it is being killed")
		_ = g.process.Kill() // It may have just ended.
		<-g.exited
	}
}
