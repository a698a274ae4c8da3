package main

import (
	"fmt"
	"image"
	"math"
	"strings"
	"unicode"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/platform"
)

const rowHeight = 49

var (
	panelArea  = box(556, 16, 388, 508)
	listArea   = box(568, 72, 364, 368)
	helpArea   = box(580, 450, 340, 64)
	menuButton = box(848, 26, 84, 34)
)

// panel is the options screen. It has only per-frame hooks, so its state is not
// the game's, and a replay cannot change the viewer's settings.
type panel struct {
	file   prefsFile
	prefs  prefs
	saved  prefs // what need not be saved
	warn   func(error)
	notice string // the latest warning, which stays until the panel is closed
	ring   *platform.Icon

	started, open       bool
	rebinding, dragging bool
	rows                []row
	selected            int
	scroll, scrollTo    float32
}

func newPanel(file prefsFile, saved prefs, warn func(error)) *panel {
	return &panel{file: file, prefs: saved, saved: saved, warn: warn, ring: &platform.Icon{Image: ring(32), Hotspot: image.Pt(16, 16)}}
}

// report tells the player of an error, if there is one.
func (p *panel) report(err error) {
	if err != nil {
		p.warn(err)
		p.notice, p.open = err.Error(), true
	}
}

func (p *panel) Update(u *engine.Update) {
	p.notePrefs(u)
	if !p.started {
		p.started, p.saved = true, p.prefs // What the flags asked for is not worth saving.
		p.loadGamepads(u, p.prefs.Gamepads)
	}
	for _, path := range u.Input.Dropped() {
		p.loadGamepads(u, path)
	}
	cursor := u.Input.Cursor()
	overPanel := menuButton.has(cursor) || p.open && (panelArea.has(cursor) || p.dragging || p.rebinding)
	if overPanel {
		u.ConsumeDevice(platform.DeviceMouse)
	}
	if p.open {
		u.ConsumeDevice(platform.DeviceKeyboard)
		u.ConsumeDevice(platform.DeviceGamepad)
	}

	switch click := u.Input.Control(platform.MouseLeft); {
	case p.rebinding:
		p.rebind(u)
	case u.Input.Action("menu").Pressed() || click.Pressed() && menuButton.has(cursor):
		p.open, p.notice = !p.open, ""
		p.report(p.save())
	case p.open:
		p.rows = p.listRows(u)
		p.useMouse(u.Input)
		p.useKeys(u)
	}
	if p.open {
		p.rows = p.listRows(u)
		p.scrollTo = mgl32.Clamp(p.scrollTo, 0, float32(len(p.rows))*rowHeight-listArea.size[1])
		p.scroll += (p.scrollTo - p.scroll) * float32(1-math.Exp(-20*u.Delta.Seconds()))
	}
	p.notePrefs(u)
	p.setPointer(u.Settings, overPanel, cursor)
}

// notePrefs takes note of the choices that the engine holds.
func (p *panel) notePrefs(u *engine.Update) {
	s, w, c := u.Settings, u.Window(), &p.prefs
	c.Fullscreen, c.Borderless, c.Monitor, c.Vsync, c.LowLatency = s.Fullscreen, s.Borderless, s.Monitor, !s.NoVsync, s.LowLatency
	if !s.Fullscreen && !w.Hidden() {
		c.Width, c.Height = w.Size.X, w.Size.Y
	}
}

func (p *panel) save() error {
	if p.prefs == p.saved {
		return nil
	}
	// A failure is reported once for each change, so that the panel can still be closed.
	p.saved = p.prefs
	if err := p.file.save(p.prefs); err != nil {
		return fmt.Errorf("the settings were not saved: %w", err)
	}
	return nil
}

func (p *panel) Stop() error { return p.save() }

// rowArea returns where row i is now, and valueArea the part of that for its value.
func (p *panel) rowArea(i int) rect {
	return box(listArea.pos[0], listArea.pos[1]+float32(i)*rowHeight-p.scroll, listArea.size[0]-12, rowHeight-4)
}

func (p *panel) valueArea(i int) rect {
	at := p.rowArea(i).pos
	return box(at[0]+156, at[1]+6, 186, rowHeight-16)
}

// rowAt returns the row whose visible part is at a point, or -1.
func (p *panel) rowAt(point mgl32.Vec2) int {
	for i := range p.rows {
		if p.open && listArea.has(point) && p.rowArea(i).has(point) {
			return i
		}
	}
	return -1
}

func (p *panel) useMouse(in *input.State) {
	cursor, click := in.Cursor(), in.Control(platform.MouseLeft)
	if panelArea.has(cursor) {
		p.scrollTo -= in.Wheel()[1] * rowHeight
	}
	if i := p.rowAt(cursor); i >= 0 && click.Pressed() {
		p.selected = i
		switch r, value := p.rows[i], p.valueArea(i); {
		case !value.has(cursor):
		case r.kind == slider:
			p.dragging = true
		case r.kind == choice && cursor[0] < value.at(0.25, 0)[0]:
			r.change(-1)
		default:
			r.change(1)
		}
	}
	if p.dragging {
		track := p.valueArea(p.selected)
		p.prefs.Hue = int(360 * mgl32.Clamp((cursor[0]-track.pos[0])/track.size[0], 0, 1))
		p.dragging = click.Held
	}
}

func (p *panel) useKeys(u *engine.Update) {
	strokes := func(action string) int {
		b := u.Input.Action(action)
		return b.Presses + b.Repeats
	}
	if by := strokes("down") - strokes("up"); by != 0 {
		p.selected = cycle(p.selected, by, len(p.rows))
		top := float32(p.selected) * rowHeight
		p.scrollTo = mgl32.Clamp(p.scrollTo, top+rowHeight-listArea.size[1], top)
	}
	switch r, by := p.rows[p.selected], strokes("right")-strokes("left"); {
	case r.kind == field:
		p.editName(u)
	case u.Input.Action("accept").Pressed():
		r.change(1)
	case by != 0 && r.kind != button:
		r.change(by)
	}
}

func (p *panel) editName(u *engine.Update) {
	shortcut := func(key platform.Control) bool {
		b := u.Input.Control(key)
		return b.Pressed() && b.Modifiers&(platform.ModControl|platform.ModSuper) != 0
	}
	name := u.Input.Edit(p.prefs.Name)
	if shortcut(platform.KeyV) {
		name += u.Clipboard()
	}
	if shortcut(platform.KeyC) {
		u.SetClipboard(name)
	}
	letters := []rune(strings.Join(strings.FieldsFunc(name, unicode.IsControl), ""))
	p.prefs.Name = string(letters[:min(len(letters), maxName)])
}

func (p *panel) rebind(u *engine.Update) {
	control, pressed := u.Input.AnyPressed()
	if !pressed {
		return
	}
	p.rebinding = false
	if !u.Input.Action("menu").Pressed() {
		p.prefs.Fire = control.On(0)
		u.Fail(u.Rebind(newConfig(p.prefs).Bindings))
	}
}

func (p *panel) loadGamepads(u *engine.Update, path string) {
	if path == "" {
		return
	}
	text, err := readText(path)
	if err == nil && !strings.Contains(string(text), ",a:") {
		err = fmt.Errorf("%s has no gamepad mappings", path)
	}
	if p.report(err); err == nil {
		p.prefs.Gamepads, u.Settings.GamepadMappings = path, string(text)
	}
}

func (p *panel) setPointer(s *engine.Settings, overPanel bool, cursor mgl32.Vec2) {
	s.CursorShape, s.CursorIcon = platform.ShapeArrow, nil
	i := p.rowAt(cursor)
	switch overValue := i >= 0 && p.valueArea(i).has(cursor); {
	case overValue && p.rows[i].kind == field:
		s.CursorShape = platform.ShapeText
	case overValue || menuButton.has(cursor):
		s.CursorShape = platform.ShapeHand
	case overPanel:
	case p.prefs.Pointer == "Ring":
		s.CursorIcon = p.ring
	case p.prefs.Pointer == "Crosshair":
		s.CursorShape = platform.ShapeCrosshair
	}
}
