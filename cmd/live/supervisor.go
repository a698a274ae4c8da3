package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A supervisor builds a game, and runs one process of it at a time.
type supervisor struct {
	pkg    string
	flags  []string
	folder string // for the builds, and for what one process leaves for the next

	builds  int
	program string // the newest build that worked, or empty
	game    *game  // nil while none is running

	building chan build // nil unless a build is in progress
	stale    bool       // a file has been saved since that build began
}

// A build is what came of go build.
type build struct {
	folder string // that the program is in
	output string
	err    error
}

func (s *supervisor) run(ctx context.Context, saved <-chan string, enter <-chan struct{}) (err error) {
	defer func() {
		s.stopGame()
		if s.building != nil {
			<-s.building // It would otherwise write into the folder after that is removed.
		}
	}()
	s.startBuild()
	for err == nil {
		select {
		case <-ctx.Done():
			return nil
		case path := <-saved:
			say("%s has changed", path)
			s.startBuild()
		case b := <-s.building:
			err = s.finishBuild(b)
		case <-enter:
			err = s.startOver()
		case status := <-s.game.exit():
			s.game = nil
			switch status {
			case 0:
				return nil
			case restartStatus:
				err = s.startGame()
			default:
				say("the game has stopped. Save a file to run it to the same tick again, or press Enter to start over")
			}
		}
	}
	return err
}

// startBuild builds the game in the background, or again after the build in progress.
func (s *supervisor) startBuild() {
	s.stale = s.building != nil
	if s.stale {
		return
	}
	// Each build has a folder of its own, since Windows cannot replace a program that is running.
	s.builds++
	b := build{folder: filepath.Join(s.folder, fmt.Sprint("build", s.builds))}
	command := exec.Command("go", "build", "-o", b.folder+string(filepath.Separator), s.pkg)
	command.Env = append(os.Environ(), "GOTMPDIR="+s.folder)
	done := make(chan build, 1)
	s.building = done
	go func() {
		output, err := command.CombinedOutput()
		b.output, b.err = strings.TrimSpace(string(output)), err
		done <- b
	}()
}

func (s *supervisor) finishBuild(b build) error {
	s.building = nil
	switch {
	case s.stale:
		s.startBuild()
		return os.RemoveAll(b.folder)
	case b.err != nil:
		say("the build has failed:\n%s", b.output)
		s.game.show("The build has failed, so this is still the old code.\n" + b.output)
		return nil
	}
	programs, err := os.ReadDir(b.folder)
	if err != nil || len(programs) != 1 {
		return errors.Join(fmt.Errorf("%s is not one program", s.pkg), err)
	}
	s.stopGame()
	old := s.program
	s.program = filepath.Join(b.folder, programs[0].Name())
	if err := s.startGame(); err != nil || old == "" {
		return err
	}
	return os.RemoveAll(filepath.Dir(old))
}

// handoff is the file in which one process tells the next where to go on.
func (s *supervisor) handoff() string { return filepath.Join(s.folder, "handoff") }

// startOver forgets the input so far.
func (s *supervisor) startOver() error {
	s.stopGame()
	if err := os.Remove(s.handoff()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return s.startGame()
}

func (s *supervisor) startGame() (err error) {
	if s.program != "" {
		s.game, err = start(s.program, s.flags, s.handoff())
	}
	return err
}

func (s *supervisor) stopGame() {
	s.game.stop()
	s.game = nil
}
