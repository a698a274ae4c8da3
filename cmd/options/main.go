// Options is a shooting range under an options screen. Click to fire, and press
// Escape for the options. The game goes on behind them, and a click that is meant
// for them never fires the gun.
package main

import (
	"flag"
	"fmt"
	"image"
	"os"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/app"
	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/platform"
	"github.com/isotick/isotick/render"
)

const screenWidth, screenHeight = 960, 540

// newConfig describes the game with the player's saved choices.
func newConfig(p prefs) engine.Config {
	return engine.Config{
		Title: "options", Width: p.Width, Height: p.Height,
		Screen: render.Screen{Width: screenWidth, Height: screenHeight},
		Settings: engine.Settings{
			Fullscreen: p.Fullscreen, Borderless: p.Borderless, Monitor: p.Monitor,
			NoVsync: !p.Vsync, LowLatency: p.LowLatency,
			MinSize: image.Pt(480, 270), Icon: &platform.Icon{Image: ring(64)},
		},
		Bindings: input.Bindings{Actions: map[string][]platform.Control{
			"fire":   {p.Fire},
			"menu":   {platform.KeyEscape, platform.PadStart},
			"accept": {platform.KeyEnter, platform.PadA},
			"up":     {platform.KeyUp, platform.PadUp},
			"down":   {platform.KeyDown, platform.PadDown},
			"left":   {platform.KeyLeft, platform.PadLeft},
			"right":  {platform.KeyRight, platform.PadRight},
		}},
	}
}

func warn(err error) { fmt.Fprintln(os.Stderr, "warning:", err) }

func main() {
	path := flag.String("settings", "", "keep the settings in `FILE`, and not in the user's configuration folder")
	open := flag.Bool("open", false, "start with the options open")
	a := app.App{Config: newConfig(defaults())}
	a.ParseFlags()

	file, saved, err := openPrefs(*path)
	// The command line has the last word, so it is read again over the saved choices.
	a.Config = newConfig(saved)
	flag.Parse()

	options := newPanel(file, saved, warn)
	options.open = *open
	options.report(err)
	a.Launch(&gallery{player: &options.prefs}, options)
}
