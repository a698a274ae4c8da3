package main

import (
	"fmt"
	"image"
	"path/filepath"
	"slices"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform"
)

// A row is one option. The list is made anew in each frame from what is in force,
// so it also shows what F11 or the window's own frame has done.
type row struct {
	kind               rowKind
	label, value, help string
	// change takes 1 for a click, Enter or the right arrow, and -1 for the left.
	change func(by int)
}

type rowKind uint8

const (
	choice rowKind = iota
	button
	slider
	field
)

var windowSizes = []image.Point{{640, 360}, {960, 540}, {1280, 720}, {1600, 900}, {1920, 1080}}

// cycle moves an index round a list of n.
func cycle(i, by, n int) int { return ((i+by)%n + n) % n }

func toggle(label, help string, on bool, set func(bool)) row {
	value := "Off"
	if on {
		value = "On"
	}
	return row{choice, label, value, help, func(int) { set(!on) }}
}

func (p *panel) listRows(u *engine.Update) []row {
	s := u.Settings
	fire, gamepads := u.Label(p.prefs.Fire), "Built in"
	if p.rebinding {
		fire = "Press anything"
	}
	if p.prefs.Gamepads != "" {
		gamepads = filepath.Base(p.prefs.Gamepads)
	}
	return []row{
		{field, "Name", p.prefs.Name, "Type to change it. Ctrl+C copies it, and Ctrl+V pastes.", func(int) {}},
		{slider, "Colour", "", "Drag it, or use the arrow keys. Shift makes their steps fine.", func(by int) {
			if (u.Input.Action("left").Modifiers|u.Input.Action("right").Modifiers)&platform.ModShift == 0 {
				by *= 15
			}
			p.prefs.Hue = min(max(p.prefs.Hue+by, 0), 360)
		}},
		toggle("Fullscreen", "F11 does the same at any time.", s.Fullscreen, func(on bool) { s.Fullscreen = on }),
		toggle("Borderless", "Takes the window's frame away. Fullscreen then leaves the video mode alone.", s.Borderless, func(on bool) { s.Borderless = on }),
		monitorRow(u),
		sizeRow(u),
		{button, "Position", "Centre", "Moves the window to the middle of its monitor.", func(int) {
			if w, monitors := u.Window(), u.Monitors(); len(monitors) > 0 {
				area := monitors[min(max(w.Monitor, 1), len(monitors))-1].WorkArea
				u.SetWindowPosition(area.Min.Add(area.Size().Sub(w.Size).Div(2)))
			}
		}},
		toggle("Vsync", "Waits for the display, so that the picture never tears.", !s.NoVsync, func(on bool) { s.NoVsync = !on }),
		toggle("Low latency", "Reads the input just before each refresh.", s.LowLatency, func(on bool) { s.LowLatency = on }),
		{choice, "Pointer", p.prefs.Pointer, "The ring is the game's own picture, and the others are the system's.", func(by int) {
			p.prefs.Pointer = pointers[cycle(slices.Index(pointers, p.prefs.Pointer), by, len(pointers))]
		}},
		{button, "Fire", fire, "Any key or button. Escape leaves it as it is.", func(int) { p.rebinding = true }},
		{button, "Gamepads", gamepads, "Drop a gamecontrollerdb.txt on the window to add its gamepads. Click to forget it.", func(int) {
			p.prefs.Gamepads, s.GamepadMappings = "", ""
		}},
	}
}

func monitorRow(u *engine.Update) row {
	monitors, value := u.Monitors(), "Any"
	if n := u.Settings.Monitor; n > len(monitors) {
		value = fmt.Sprint(n, ": not there")
	} else if n > 0 {
		value = fmt.Sprint(n, ": ", monitors[n-1].Name)
	}
	return row{choice, "Monitor", value, "Where the window goes, and what fullscreen covers.", func(by int) {
		u.Settings.Monitor = cycle(u.Settings.Monitor, by, len(monitors)+1)
	}}
}

func sizeRow(u *engine.Update) row {
	now := u.Window().Size
	return row{choice, "Window size", fmt.Sprint(now.X, " × ", now.Y), "Dragging the window's edge works too.", func(by int) {
		next := now
		for _, size := range windowSizes {
			if by < 0 && size.X < now.X || by > 0 && size.X > now.X && next == now {
				next = size
			}
		}
		if next != now {
			u.Fail(u.SetWindowSize(next))
		}
	}}
}
