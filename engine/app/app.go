// Package app turns a game into a desktop program: it opens the window, sets up
// OpenGL, offers the standard flags and handles signals. Call it from main.
//
// [Main] is all that most games need. An [App] is for a program that wants its
// flags' values before it makes its systems, wants fewer flags or none, or
// handles errors itself.
//
// Run any game with -help to list the standard flags: those for the window, for
// pacing, for recording and replay, and for testing. docs/desktop.md explains them.
package app

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/replay"
)

// Main parses the command line, runs the game, and returns when it ends. After
// an error it prints one line and exits, with status 2 for a bad command line
// and 1 for anything else. A Windows program that is linked with -H windowsgui
// has no console, so it also shows the error, or a panic, in a message box.
//
// The program's own flags, defined with package flag before the call, are
// parsed too. If steps depend on one, use an [App], and pass its value in
// [engine.Config.Messages], so that it is recorded.
func Main(c engine.Config, systems ...engine.System) {
	a := App{Config: c}
	a.ParseFlags()
	a.Launch(systems...)
}

// An App is a game and the way to run it. The zero value runs in a window until
// it is closed. A path that is empty means no such file. Every file is opened
// before the game starts.
type App struct {
	Config engine.Config
	// Frames, if positive, ends the run after that many frames.
	Frames int
	// Headless runs on a virtual 60 Hz display, with no window and no waiting.
	// A screenshot still needs a real display, for OpenGL.
	Headless bool
	// RealTime makes a Headless run keep to the real clock, with a frame for each
	// step, as a dedicated server must. A window does so in any case.
	RealTime bool
	// ScreenshotFile is for a PNG of the last frame.
	ScreenshotFile string
	// TraceFile, RecordFile and ReplayFile become the Trace, Record and Replay of
	// Config. RecordFile must not exist. A line on standard output gives the
	// tick count and final hash of a recording or a replay. A headless replay
	// runs Update and Draw only once in 1,024 ticks, unless it has Frames,
	// RealTime, a trace or a sync test.
	TraceFile, RecordFile, ReplayFile string
	// Seek is where in the replay to start.
	Seek replay.Position
	// TakeControl hands the replay to the player at Seek, or if that is zero, at its end.
	TakeControl bool
	// ExportDir is a folder in which a replay is saved as frame-000000.png and so
	// on, and sound.wav. The run is then on a virtual clock, with no window, though
	// it needs a real display for OpenGL. The pictures have the size of Config's
	// window, and the rate of its FrameCap or else 60 a second. No file is overwritten.
	ExportDir string
	// CPUProfileFile and GoTraceFile are for Go's own profile and execution
	// trace, in which systems appear by name.
	CPUProfileFile, GoTraceFile string
	// TakesArgs lets arguments follow the flags, for flag.Args. Otherwise
	// [App.ParseFlags] takes one for a mistake.
	TakesArgs bool

	seeded bool  // -seed was given, so even 0 stands
	report error // says where a crash report is, once one has been written
	live   *live // nil unless cmd/live has started the game
}

// Launch is [Main] after the flags: it runs the game, and exits if that fails.
// Ctrl-C and SIGTERM end the run cleanly, and a second one ends the process at once.
func (a *App) Launch(systems ...engine.System) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	returned := false
	defer func() {
		if !returned {
			a.endAbruptly(recover())
		}
	}()
	var err error
	if path := os.Getenv(liveVariable); path != "" {
		err = a.runLive(ctx, path, systems)
	} else {
		err = a.Run(ctx, systems...)
	}
	returned = true
	stop()
	if errors.Is(err, errRestart) {
		os.Exit(restartStatus)
	}
	if err != nil {
		a.exit(1, err)
	}
}
