package desktop

import (
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/isotick/isotick/platform"
)

// keys is zero for the codes that GLFW leaves unused.
var keys = func() [glfw.KeyLast + 1]platform.Control {
	table := [glfw.KeyLast + 1]platform.Control{
		glfw.KeySpace: platform.KeySpace, glfw.KeyEnter: platform.KeyEnter, glfw.KeyEscape: platform.KeyEscape,
		glfw.KeyTab: platform.KeyTab, glfw.KeyBackspace: platform.KeyBackspace, glfw.KeyInsert: platform.KeyInsert,
		glfw.KeyDelete: platform.KeyDelete, glfw.KeyLeft: platform.KeyLeft, glfw.KeyRight: platform.KeyRight,
		glfw.KeyUp: platform.KeyUp, glfw.KeyDown: platform.KeyDown, glfw.KeyApostrophe: platform.KeyApostrophe,
		glfw.KeySemicolon: platform.KeySemicolon, glfw.KeyEqual: platform.KeyEqual, glfw.KeyGraveAccent: platform.KeyGrave,
	}
	// The other keys come in runs, which have the same order in GLFW as in package platform.
	addRun := func(first, last glfw.Key, control platform.Control) {
		for key := first; key <= last; key++ {
			table[key] = control + platform.Control(key-first)
		}
	}
	addRun(glfw.KeyA, glfw.KeyZ, platform.KeyA)
	addRun(glfw.Key0, glfw.Key9, platform.Key0)
	addRun(glfw.KeyPageUp, glfw.KeyEnd, platform.KeyPageUp)
	addRun(glfw.KeyComma, glfw.KeySlash, platform.KeyComma)
	addRun(glfw.KeyLeftBracket, glfw.KeyRightBracket, platform.KeyLeftBracket)
	addRun(glfw.KeyWorld1, glfw.KeyWorld2, platform.KeyWorld1)
	addRun(glfw.KeyLeftShift, glfw.KeyMenu, platform.KeyLeftShift)
	addRun(glfw.KeyCapsLock, glfw.KeyPause, platform.KeyCapsLock)
	addRun(glfw.KeyF1, glfw.KeyF25, platform.KeyF1)
	addRun(glfw.KeyKP0, glfw.KeyKPEqual, platform.KeyNumpad0)
	return table
}()
