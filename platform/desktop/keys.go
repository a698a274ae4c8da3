package desktop

import (
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/isotick/isotick/platform"
)

// keys is zero for the codes that GLFW leaves unused.
var keys = [glfw.KeyLast + 1]platform.Control{
	glfw.KeyA: platform.KeyA, glfw.KeyB: platform.KeyB, glfw.KeyC: platform.KeyC, glfw.KeyD: platform.KeyD,
	glfw.KeyE: platform.KeyE, glfw.KeyF: platform.KeyF, glfw.KeyG: platform.KeyG, glfw.KeyH: platform.KeyH,
	glfw.KeyI: platform.KeyI, glfw.KeyJ: platform.KeyJ, glfw.KeyK: platform.KeyK, glfw.KeyL: platform.KeyL,
	glfw.KeyM: platform.KeyM, glfw.KeyN: platform.KeyN, glfw.KeyO: platform.KeyO, glfw.KeyP: platform.KeyP,
	glfw.KeyQ: platform.KeyQ, glfw.KeyR: platform.KeyR, glfw.KeyS: platform.KeyS, glfw.KeyT: platform.KeyT,
	glfw.KeyU: platform.KeyU, glfw.KeyV: platform.KeyV, glfw.KeyW: platform.KeyW, glfw.KeyX: platform.KeyX,
	glfw.KeyY: platform.KeyY, glfw.KeyZ: platform.KeyZ, glfw.Key0: platform.Key0, glfw.Key1: platform.Key1,
	glfw.Key2: platform.Key2, glfw.Key3: platform.Key3, glfw.Key4: platform.Key4, glfw.Key5: platform.Key5,
	glfw.Key6: platform.Key6, glfw.Key7: platform.Key7, glfw.Key8: platform.Key8, glfw.Key9: platform.Key9,
	glfw.KeySpace: platform.KeySpace, glfw.KeyEnter: platform.KeyEnter, glfw.KeyEscape: platform.KeyEscape,
	glfw.KeyTab: platform.KeyTab, glfw.KeyBackspace: platform.KeyBackspace, glfw.KeyInsert: platform.KeyInsert,
	glfw.KeyDelete: platform.KeyDelete, glfw.KeyLeft: platform.KeyLeft, glfw.KeyRight: platform.KeyRight,
	glfw.KeyUp: platform.KeyUp, glfw.KeyDown: platform.KeyDown, glfw.KeyPageUp: platform.KeyPageUp,
	glfw.KeyPageDown: platform.KeyPageDown, glfw.KeyHome: platform.KeyHome, glfw.KeyEnd: platform.KeyEnd,
	glfw.KeyApostrophe: platform.KeyApostrophe, glfw.KeyComma: platform.KeyComma,
	glfw.KeyMinus: platform.KeyMinus, glfw.KeyPeriod: platform.KeyPeriod, glfw.KeySlash: platform.KeySlash,
	glfw.KeySemicolon: platform.KeySemicolon, glfw.KeyEqual: platform.KeyEqual,
	glfw.KeyLeftBracket: platform.KeyLeftBracket, glfw.KeyBackslash: platform.KeyBackslash,
	glfw.KeyRightBracket: platform.KeyRightBracket, glfw.KeyGraveAccent: platform.KeyGrave,
	glfw.KeyWorld1: platform.KeyWorld1, glfw.KeyWorld2: platform.KeyWorld2,
	glfw.KeyLeftShift: platform.KeyLeftShift, glfw.KeyLeftControl: platform.KeyLeftControl,
	glfw.KeyLeftAlt: platform.KeyLeftAlt, glfw.KeyLeftSuper: platform.KeyLeftSuper,
	glfw.KeyRightShift: platform.KeyRightShift, glfw.KeyRightControl: platform.KeyRightControl,
	glfw.KeyRightAlt: platform.KeyRightAlt, glfw.KeyRightSuper: platform.KeyRightSuper,
	glfw.KeyMenu: platform.KeyMenu, glfw.KeyCapsLock: platform.KeyCapsLock,
	glfw.KeyScrollLock: platform.KeyScrollLock, glfw.KeyNumLock: platform.KeyNumLock,
	glfw.KeyPrintScreen: platform.KeyPrintScreen, glfw.KeyPause: platform.KeyPause, glfw.KeyF1: platform.KeyF1,
	glfw.KeyF2: platform.KeyF2, glfw.KeyF3: platform.KeyF3, glfw.KeyF4: platform.KeyF4,
	glfw.KeyF5: platform.KeyF5, glfw.KeyF6: platform.KeyF6, glfw.KeyF7: platform.KeyF7,
	glfw.KeyF8: platform.KeyF8, glfw.KeyF9: platform.KeyF9, glfw.KeyF10: platform.KeyF10,
	glfw.KeyF11: platform.KeyF11, glfw.KeyF12: platform.KeyF12, glfw.KeyF13: platform.KeyF13,
	glfw.KeyF14: platform.KeyF14, glfw.KeyF15: platform.KeyF15, glfw.KeyF16: platform.KeyF16,
	glfw.KeyF17: platform.KeyF17, glfw.KeyF18: platform.KeyF18, glfw.KeyF19: platform.KeyF19,
	glfw.KeyF20: platform.KeyF20, glfw.KeyF21: platform.KeyF21, glfw.KeyF22: platform.KeyF22,
	glfw.KeyF23: platform.KeyF23, glfw.KeyF24: platform.KeyF24, glfw.KeyF25: platform.KeyF25,
	glfw.KeyKP0: platform.KeyNumpad0, glfw.KeyKP1: platform.KeyNumpad1, glfw.KeyKP2: platform.KeyNumpad2,
	glfw.KeyKP3: platform.KeyNumpad3, glfw.KeyKP4: platform.KeyNumpad4, glfw.KeyKP5: platform.KeyNumpad5,
	glfw.KeyKP6: platform.KeyNumpad6, glfw.KeyKP7: platform.KeyNumpad7, glfw.KeyKP8: platform.KeyNumpad8,
	glfw.KeyKP9: platform.KeyNumpad9, glfw.KeyKPDecimal: platform.KeyNumpadDecimal,
	glfw.KeyKPDivide: platform.KeyNumpadDivide, glfw.KeyKPMultiply: platform.KeyNumpadMultiply,
	glfw.KeyKPSubtract: platform.KeyNumpadSubtract, glfw.KeyKPAdd: platform.KeyNumpadAdd,
	glfw.KeyKPEnter: platform.KeyNumpadEnter, glfw.KeyKPEqual: platform.KeyNumpadEqual,
}
