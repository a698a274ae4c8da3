package app

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
)

// ParseFlags adds the standard flags to package flag's command line, but for
// those named in omit and any that the program has defined itself. It then parses
// the command line into a, whose fields are the defaults. It exits after -help,
// which lists the program's own flags first, or with one line and status 2 after a mistake.
func (a *App) ParseFlags(omit ...string) {
	line := flag.CommandLine
	own, offered := copyFlags(line), new(flag.FlagSet)
	a.standardFlags().VisitAll(func(f *flag.Flag) {
		if line.Lookup(f.Name) == nil && !slices.Contains(omit, f.Name) {
			line.Var(f.Value, f.Name, f.Usage)
			offered.Var(f.Value, f.Name, f.Usage)
		}
	})
	// Package flag would bury its one useful line under the whole usage.
	usage, output := line.Usage, line.Output()
	line.Init(line.Name(), flag.ContinueOnError)
	line.Usage = func() {}
	line.SetOutput(io.Discard)
	err := line.Parse(os.Args[1:])
	line.Usage = usage
	line.SetOutput(output)
	if errors.Is(err, flag.ErrHelp) {
		printHelp(own, offered)
		os.Exit(0)
	}
	if err != nil {
		a.exit(2, fmt.Errorf("%w (-help lists the flags)", err))
	}
	if line.NArg() > 0 && !a.TakesArgs {
		a.exit(2, fmt.Errorf("unexpected argument %q: a flag that is on or off takes the form -vsync=false, and -help lists the flags", line.Arg(0)))
	}
}

func (a *App) standardFlags() *flag.FlagSet {
	fs := new(flag.FlagSet)
	c, s := &a.Config, &a.Config.Settings
	// setting defines a flag that is blamed if the config is valid before it, and not after.
	setting := func(name, usage string, parse func(value []byte) error) {
		fs.Func(name, usage, func(value string) error {
			wasValid := c.Validate() == nil
			if err := parse([]byte(value)); err != nil || !wasValid {
				return err
			}
			return c.Validate()
		})
	}
	setting("size", "the window's size, as `WxH`", a.parseSize)
	setting("rate", "steps a second, in `HZ`: 60, 59.94 or 60000/1001 (a replay keeps its own)", c.StepRate.UnmarshalText)
	setting("fps", "cap the frame rate at `N` a second", s.FrameCap.UnmarshalText)
	setting("cadence", "show each frame for `N` refreshes", counts(&s.Cadence))
	setting("speed", "the game's speed, as a `RATIO`: 2, 0.25 or 1/3", s.Speed.UnmarshalText)
	setting("sync-test", "roll back `N` ticks after every step, and name any field that then differs", counts(&c.SyncTest))
	setting("seek", "start the replay at `WHERE`: a time such as 10m, or a tick", a.Seek.UnmarshalText)
	setting("seed", "seed the random source with `N` (a replay keeps its own)", a.parseSeed)
	setting("frames", "stop after `N` frames", counts(&a.Frames))
	fs.BoolFunc("vsync", "wait for the display; -vsync=false does not (default true)", turnsOff(&s.NoVsync))
	fs.BoolFunc("check", "stop a replay where it differs; -check=false only says where (default true)", turnsOff(&c.NoCheck))
	fs.BoolVar(&a.TakeControl, "take-control", a.TakeControl, "go on playing from the replay's end, or from -seek")
	fs.BoolFunc("reports", "ask the system when frames were shown; -reports=false does not (default true)", turnsOff(&s.NoReports))
	fs.BoolVar(&s.Fullscreen, "fullscreen", s.Fullscreen, "start in fullscreen")
	fs.BoolVar(&s.LowLatency, "low-latency", s.LowLatency, "poll input just in time for each refresh")
	fs.BoolVar(&s.Overlay, "overlay", s.Overlay, "show the timing overlay")
	fs.BoolVar(&a.Headless, "headless", a.Headless, "run on a virtual display, as fast as the CPU goes")
	fs.BoolVar(&a.RealTime, "realtime", a.RealTime, "with -headless: run on the real clock, as a server does")
	fs.StringVar(&a.ScreenshotFile, "screenshot", a.ScreenshotFile, "save the last frame in `FILE.png`")
	fs.StringVar(&a.TraceFile, "trace", a.TraceFile, "write each frame's timing to `FILE.csv`")
	fs.StringVar(&a.RecordFile, "record", a.RecordFile, "record the run in a new `FILE`")
	fs.StringVar(&a.ReplayFile, "replay", a.ReplayFile, "play the recording or crash report in `FILE`, and check that it matches")
	fs.StringVar(&c.SaveFolder, "saves", c.SaveFolder, "keep save games in `FOLDER`")
	fs.StringVar(&a.ExportDir, "export", a.ExportDir, "save a replay in the folder `DIR` as PNGs and a WAV, at -fps and -size")
	fs.StringVar(&a.CPUProfileFile, "cpuprofile", a.CPUProfileFile, "write a profile for go tool pprof to `FILE`")
	fs.StringVar(&a.GoTraceFile, "gotrace", a.GoTraceFile, "write an execution trace for go tool trace to `FILE`")
	return fs
}

func (a *App) parseSize(value []byte) error {
	w, h, _ := strings.Cut(strings.NewReplacer("X", "x", "×", "x").Replace(string(value)), "x")
	width, errWidth := strconv.Atoi(w)
	height, errHeight := strconv.Atoi(h)
	if errWidth != nil || errHeight != nil || width < 1 || height < 1 {
		return errors.New("want a width and a height above 0, such as 1280x720")
	}
	a.Config.Width, a.Config.Height = width, height
	return nil
}

func (a *App) parseSeed(value []byte) (err error) {
	if a.Config.Seed, err = strconv.ParseUint(string(value), 10, 64); err != nil {
		return errors.New("want a whole number from 0 to 18446744073709551615")
	}
	a.seeded = true
	return nil
}

// counts returns the parser of a flag that sets n.
func counts(n *int) func([]byte) error {
	return func(value []byte) (err error) {
		if *n, err = strconv.Atoi(string(value)); err != nil || *n < 0 {
			return errors.New("want a whole number, 0 or more")
		}
		return nil
	}
}

// turnsOff returns the parser of a flag that is on by default, and that sets off when it is false.
func turnsOff(off *bool) func(string) error {
	return func(value string) error {
		on, err := strconv.ParseBool(value)
		if err != nil {
			return errors.New("want true or false")
		}
		*off = !on
		return nil
	}
}
