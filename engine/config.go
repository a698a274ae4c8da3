package engine

import (
	"cmp"
	"fmt"
	"image"
	"io"
	"math"
	"time"

	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/engine/internal/synctest"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
	"github.com/isotick/isotick/timing"
)

// Config describes a game. The zero value steps at 60 Hz in a resizable
// 1280×720 window with vsync.
type Config struct {
	// Title is the window's title.
	Title string
	// Name identifies the game in its recordings and saves: a game refuses another's.
	// Empty means Title, so set it if the title is to change between versions.
	Name string
	// Width and Height are the window's size at the start, in window units.
	// Zero for both means 1280×720, or as much of that as has Screen's shape.
	Width, Height int
	// FixedSize keeps the user from resizing the window.
	FixedSize bool
	// Screen fixes the size that the game draws for, whatever the window's.
	Screen render.Screen

	// StepRate is the number of steps in a second of game time. Zero means 60 Hz.
	StepRate timing.Rate
	// StallLimit, LockSpeed and NoQuantize are those of [timing.Config].
	StallLimit            time.Duration
	LockSpeed, NoQuantize bool
	// Seed seeds [Tick.Rand]. For a real window or the real clock, package app
	// replaces 0 with a random seed.
	Seed uint64

	// Bindings name the game's actions and axes.
	Bindings input.Bindings
	// Messages are the [Tick.Messages] of the first Start hooks. They are
	// recorded, and a replay uses its own, so this is the way in for whatever
	// can differ between runs, such as the program's flags.
	Messages []Message
	// Global systems belong to no scene. They start first, stop last, and
	// otherwise run after the top scene's systems, so they draw over every scene.
	Global []System
	// Settings are the ones to start with. [Update.Settings] changes them.
	Settings Settings
	// NoDebugKeys turns off the keys that every game otherwise has: F3 for the
	// timing overlay, F6 to pause, F7 for a single step, F8 for slow motion and
	// F11 for fullscreen. While they are on, the game does not see those keys. A replay
	// also has F4 to take control, F5 for a step back, and F9 and F10 to jump.
	NoDebugKeys bool

	// Record, if set, is given a recording of the run, and Trace a row of CSV
	// for each frame. Both are written from another goroutine, until the loop
	// is closed. If a write fails the game goes on, and [Loop.Close] returns
	// the error.
	Record, Trace io.Writer
	// Replay, if set, is a recording that steps take their input from, in place
	// of the window's. Its seed and rate replace Seed and StepRate. The run ends
	// with the recording, or with a [replay.DivergenceError]. If it is an [io.Seeker],
	// Record is written only when the run ends or the player takes control.
	Replay io.Reader
	// NoCheck plays Replay under code that has changed. Its first difference from the
	// recording is then given to Warn, and the run goes on. Actions and axes that the
	// recording lacks are taken from Bindings, except during an online match.
	NoCheck bool
	// CrashReports keeps the run's input in memory. After a panic in a hook or a job, or
	// an error that ends the run, the game writes a report to SaveFolder, and tells Warn
	// where it is. Replay accepts that file. See also [Update.Report].
	//
	// The input includes all typed text. It takes at most 64 MiB, which is over six hours
	// of busy play: a longer run's report does not replay as far as its crash.
	CrashReports bool
	// SyncTest, if above 0, goes back that many ticks after every step, up to 600,
	// and runs them again. If anything then differs, the run ends with an error that
	// names the system and the field. It is for development: see [Keeper].
	SyncTest int
	// FailOnBadDraw ends the run at a [render.BadCall], such as a circle at NaN, as
	// a test should: package enginetest sets it. Otherwise the call is skipped, with
	// one warning for each system and method.
	FailOnBadDraw bool
	// SaveFolder is where [Tick.Save] keeps its files. It is made when it is first
	// needed. Empty means the folder named Name in [os.UserConfigDir].
	SaveFolder string
	// SaveChanges say what the game has renamed or dropped since its older saves.
	SaveChanges SaveChanges
	// Names are for things of the program's own that state refers to: plain functions,
	// pointers to package variables, and tables. A save holds only the name, so after a
	// load the state refers to the very same thing. Steps must not change a thing that has
	// a name, unless it is a variable that a State hook keeps too.
	//
	// A table is a map or a slice. Each entry gets a name such as items[sword], from its
	// key or, in a slice, its first string field. Entries with the same string, or none, go
	// by their order. A function within anything that has a name needs none of its own.
	Names map[string]any
	// Warn is told of trouble that does not end the run, such as overload or a
	// full disk. Nil prints it on standard error.
	Warn func(error)
}

// Window returns the window that c describes, for a host that opens its own.
func (c Config) Window() platform.Config {
	unsized := c.Width == 0 && c.Height == 0
	if s := c.Screen; unsized && s.Width > 0 && s.Height > 0 {
		scale := min(1280/float64(s.Width), 720/float64(s.Height))
		if s.Scaling == render.ScaleInteger && scale >= 1 {
			scale = math.Floor(scale)
		}
		c.Width, c.Height = max(int(math.Round(float64(s.Width)*scale)), 1), max(int(math.Round(float64(s.Height)*scale)), 1)
	}
	return platform.Config{Width: c.Width, Height: c.Height, Fit: unsized, FixedSize: c.FixedSize, Settings: c.Settings.window(c.Title)}
}

// Settings are what a game can change while it runs. None of them affects what
// a step computes, only when steps run and how they are shown.
type Settings struct {
	// Paused stops the steps. Frames go on, with Update and Draw, and input
	// reaches only them.
	Paused bool
	// Speed is the ratio of game time to real time, up to 256, as a player or
	// the -speed flag chooses it. It changes how many steps run, never their
	// length. The game's own slow motion, [Tick.SetSpeed], multiplies it.
	Speed timing.Speed
	// Away says what the game does while the player is elsewhere.
	Away Away

	// Fullscreen covers a monitor.
	Fullscreen bool
	// Borderless removes the window's frame. With Fullscreen, an ordinary window
	// covers the monitor, and stays there when it loses the focus.
	Borderless bool
	// Monitor chooses among [Update.Monitors], counting from 1. Fullscreen covers
	// that one, and a window moves to its middle when the choice changes. Zero, or
	// a monitor that is not there, means the one that the window is on.
	Monitor int
	// MinSize is the window's smallest size, in window units. Zero sets no limit.
	MinSize image.Point
	// Icon is for the title bar and the task bar. Nil means the system's own.
	Icon *platform.Icon

	Cursor platform.Cursor
	// CursorShape is the look of a visible pointer, unless CursorIcon is set.
	CursorShape platform.CursorShape
	CursorIcon  *platform.Icon
	// GamepadMappings describes gamepads that the window does not know, in the
	// format of SDL's gamecontrollerdb.txt. A mapping stays until the run ends. The
	// player's SDL_GAMECONTROLLERCONFIG overrides it.
	GamepadMappings string

	// NoVsync presents frames without waiting for the display.
	NoVsync bool

	// Cadence is the number of refreshes that each frame is shown for, up to 16. It makes
	// a game that cannot hold the full rate move evenly. 0 and 1 both mean the full rate.
	Cadence int
	// LowLatency waits before polling input, instead of after drawing.
	LowLatency bool
	// FrameCap limits the frame rate. With none, frames are capped only if
	// vsync is asked for and does not work. A capped frame must fit in the
	// stall limit, which by default allows 5 Hz and up.
	FrameCap timing.Rate
	// NoReports stops the loop from asking the system when frames were shown,
	// for a driver whose reports do harm. Frames are then paced by the clock alone.
	NoReports bool
	// Overlay shows the timing overlay.
	Overlay bool
}

// Away is a policy for a window that is hidden or has lost focus. Under any
// policy a hidden window draws nothing, and leaves the CPU nearly idle.
type Away uint8

// The policies.
const (
	// PauseHidden pauses while the window is minimized, and runs without focus.
	PauseHidden Away = iota
	// PauseUnfocused also pauses while another window has the keyboard.
	PauseUnfocused
	// KeepRunning never pauses, as a networked game must not. For the same
	// reason it also plays the time that a change of scene takes.
	KeepRunning
)

const maxCadence = 16

func (s Settings) window(title string) platform.Settings {
	return platform.Settings{
		Title: title, NoVsync: s.NoVsync, GamepadMappings: s.GamepadMappings,
		Fullscreen: s.Fullscreen, Borderless: s.Borderless, Monitor: s.Monitor, MinSize: s.MinSize, Icon: s.Icon,
		Cursor: s.Cursor, CursorShape: s.CursorShape, CursorIcon: s.CursorIcon,
	}
}

// longestFrame leaves a tenth of the stall limit for a late wake-up.
func (c Config) longestFrame() time.Duration {
	return cmp.Or(c.StallLimit, timing.DefaultStallLimit) / 10 * 9
}

// validateSpeed bounds the terms of a ratio, so that several can be multiplied.
func validateSpeed(s timing.Speed, maxTerm int64) error {
	if s != (timing.Speed{}) && (min(s.Num, s.Den) < 1 || max(s.Num, s.Den) > maxTerm || s.Float() > timing.MaxSpeed) {
		return fmt.Errorf("the Speed %d/%d is out of range: it must be above 0 and at most %d, in whole numbers up to %d", s.Num, s.Den, timing.MaxSpeed, maxTerm)
	}
	return nil
}

func (c Config) validateSettings(s Settings) error {
	switch limit := s.FrameCap; {
	case s.Cadence < 0 || s.Cadence > maxCadence:
		return fmt.Errorf("Settings.Cadence is %d: it must be from 1 to %d, or 0 for the full rate", s.Cadence, maxCadence)
	case !limit.IsZero() && (limit.Den <= 0 || limit.Float() < 1/c.longestFrame().Seconds() || limit.Float() > 1e5):
		return fmt.Errorf("Settings.FrameCap is %v: it must be from %.3g Hz, which StallLimit sets, to 100,000 Hz, or zero for none", limit, 1/c.longestFrame().Seconds())
	case s.Away > KeepRunning:
		return fmt.Errorf("Settings.Away is %d: it must be PauseHidden, PauseUnfocused or KeepRunning", s.Away)
	case s.Cursor > platform.CursorCaptured:
		return fmt.Errorf("Settings.Cursor is %d: it must be CursorVisible, CursorHidden or CursorCaptured", s.Cursor)
	}
	if err := s.window("").Validate(); err != nil {
		return fmt.Errorf("in the Settings, %w", err)
	}
	return validateSpeed(s.Speed, 1e9)
}

// Validate returns an error that names the first field of c that is out of
// range. [New] calls it; a host can do so before it opens a window.
func (c Config) Validate() error {
	if err := c.Screen.Validate(); err != nil {
		return err
	}
	if _, err := c.Window().Size(); err != nil {
		return err
	}
	if _, err := c.Bindings.MarshalText(); err != nil {
		return err
	}
	if c.SyncTest < 0 || c.SyncTest > synctest.MaxDepth {
		return fmt.Errorf("SyncTest is %d: it must be from 1 to %d ticks, or 0 for none", c.SyncTest, synctest.MaxDepth)
	}
	if _, err := timing.NewPacer(c.timing(timing.Counter{})); err != nil {
		return err
	}
	return c.validateSettings(c.Settings)
}

func (c Config) timing(counter timing.Counter) timing.Config {
	return timing.Config{Counter: counter, StepRate: c.StepRate, StallLimit: c.StallLimit, LockSpeed: c.LockSpeed, NoQuantize: c.NoQuantize}
}
