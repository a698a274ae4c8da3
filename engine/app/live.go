package app

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/internal/tape"
	"github.com/isotick/isotick/engine/replay"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// This file is a game's side of cmd/live, which starts a new process for each build.
// cmd/live names a file in liveVariable, where each process leaves a handoff for the
// next. It writes quoted lines to the game's standard input, for the game to show, and
// closes that to stop the game. A game that wants to be started again exits with
// restartStatus.
const (
	liveVariable  = "ISOTICK_LIVE"
	restartStatus = 75
)

var errRestart = errors.New("the game is to be started again")

// A handoff is what one process leaves for the next.
type handoff struct {
	// Input is the recording of all that has been played, or empty at first.
	Input string
	// From and To are the stretch that plays over and over, if To is set.
	From, To timing.Tick
	// Window is where the window was, if there was one.
	Window     image.Rectangle
	Fullscreen bool
}

// live is the global system that keeps the handoff up to date, and shows notices.
type live struct {
	handoff
	path      string // of the handoff
	recording string // that this process writes
	// start is the tick at which F1 was pressed, if marked is set.
	start  timing.Tick
	marked bool
	err    error // why this process ends, if it is not the game's own wish
	notice atomic.Pointer[string]
}

// runLive is Run under cmd/live.
func (a *App) runLive(ctx context.Context, path string, systems []engine.System) error {
	if a.RecordFile != "" || a.Config.Record != nil || a.ExportDir != "" {
		return errors.New("cmd/live keeps a recording of its own: leave out -record and -export")
	}
	l := &live{path: path, recording: path + ".a.replay"}
	if data, err := os.ReadFile(l.path); !errors.Is(err, fs.ErrNotExist) {
		if err := errors.Join(err, json.Unmarshal(data, &l.handoff)); err != nil {
			return err
		}
	}
	if l.Input == l.recording {
		l.recording = path + ".b.replay"
	}
	file, err := os.Create(l.recording)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go l.listen(stop)
	l.configure(a, file)
	return cmp.Or(errors.Join(a.Run(ctx, systems...), file.Close()), l.err)
}

// configure has a game catch up with the input so far, and record all of it again.
func (l *live) configure(a *App, recording *os.File) {
	c := &a.Config
	a.live, c.Record, c.Global = l, tape.InputOnly{Writer: recording}, append(c.Global, l)
	c.NoCheck, c.NoDebugKeys, c.CrashReports = true, false, false
	if l.Input != "" {
		a.ReplayFile, a.Seek = l.Input, replay.Position{Tick: l.From}
	}
	a.TakeControl = a.ReplayFile != "" && l.To == 0
	if !l.Window.Empty() {
		c.Width, c.Height, c.Settings.Fullscreen = l.Window.Dx(), l.Window.Dy(), l.Fullscreen
	}
}

func (l *live) listen(stop func()) {
	defer stop()
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		notice, _ := strconv.Unquote(lines.Text()) // Anything else clears the notice.
		l.notice.Store(&notice)
	}
}

// frame runs a frame, and goes back at the end of the stretch.
func (l *live) frame(ctx context.Context, loop *engine.Loop, window platform.Window) bool {
	running := loop.Frame()
	switch stats := loop.Stats(); {
	case !stats.Replaying || window.State().Closing:
	case stats.ReplayDone || running && stats.Ticks >= l.To:
		if err := loop.Seek(ctx, replay.Position{Tick: l.From}); err == nil {
			return true
		}
		l.err = errRestart // A game without State hooks can go back only by starting again.
		return false
	case !running:
		l.err = fmt.Errorf("the game ended at tick %d, within the stretch", stats.Ticks)
	}
	return running
}

// SystemName is for the overlay.
func (*live) SystemName() string { return "cmd/live" }

// Update follows the window and the two keys, and stores the handoff if it has changed.
func (l *live) Update(u *engine.Update) {
	before, window := l.handoff, u.Window()
	l.Fullscreen = u.Settings.Fullscreen
	if !l.Fullscreen && !window.Hidden() {
		l.Window = image.Rectangle{Max: window.Size}.Add(window.Position)
	}
	switch {
	case u.Replaying:
	case l.Input != l.recording: // The player has control, so this process has all the input.
		l.Input, l.From, l.To = l.recording, 0, 0
	case u.Input.Control(platform.KeyF1).Pressed():
		l.start, l.marked = u.Stats().Ticks, true
	case u.Input.Control(platform.KeyF2).Pressed() && l.marked && u.Stats().Ticks > l.start:
		l.From, l.To, l.err = l.start, u.Stats().Ticks, errRestart
		u.Quit()
	}
	u.Consume(platform.KeyF1, platform.KeyF2)
	if l.handoff != before {
		u.Fail(l.store())
	}
}

// store replaces the handoff's file in one move, since the process may be killed.
func (l *live) store() error {
	data, err := json.Marshal(l.handoff)
	if err := errors.Join(err, os.WriteFile(l.path+".new", data, 0o600)); err != nil {
		return err
	}
	return os.Rename(l.path+".new", l.path)
}

// Draw shows a build's errors, or else what the keys will do, along the top of the window.
func (l *live) Draw(f *render.Frame) {
	const textSize, inset = 15, 8
	text, color := "", render.RGB(0x1d3a5f)
	switch notice := l.notice.Load(); {
	case notice != nil && *notice != "":
		text, color = strings.ReplaceAll(*notice, "\t", "    "), render.RGB(0x7a1f1f)
	case l.To > 0:
		text = fmt.Sprintf("Ticks %d to %d are playing over and over. F4 takes control.", l.From, l.To)
	case l.marked:
		text = fmt.Sprintf("The stretch starts at tick %d. F2 ends it.", l.start)
	default:
		return
	}
	f.BeginOverlay(f.Moment)
	corner := mgl32.Vec2{inset, inset}
	f.Rect(mgl32.Vec2{}, f.Font().Measure(text, textSize).Add(corner.Mul(2)), color)
	f.Text(text, corner, textSize, render.White)
}
