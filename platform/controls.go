package platform

// Recordings store these numbers and bindings store these names, so neither
// may change. A new control goes at the end of its group.

// Keys are named for their place on a US keyboard, whatever the user's layout:
// KeyW, KeyA, KeyS and KeyD form the same cluster everywhere.
const (
	KeyA Control = 1 + iota
	KeyB
	KeyC
	KeyD
	KeyE
	KeyF
	KeyG
	KeyH
	KeyI
	KeyJ
	KeyK
	KeyL
	KeyM
	KeyN
	KeyO
	KeyP
	KeyQ
	KeyR
	KeyS
	KeyT
	KeyU
	KeyV
	KeyW
	KeyX
	KeyY
	KeyZ
	Key0
	Key1
	Key2
	Key3
	Key4
	Key5
	Key6
	Key7
	Key8
	Key9
	KeySpace
	KeyEnter
	KeyEscape
	KeyTab
	KeyBackspace
	KeyInsert
	KeyDelete
	KeyLeft
	KeyRight
	KeyUp
	KeyDown
	KeyPageUp
	KeyPageDown
	KeyHome
	KeyEnd
	KeyApostrophe
	KeyComma
	KeyMinus
	KeyPeriod
	KeySlash
	KeySemicolon
	KeyEqual
	KeyLeftBracket
	KeyBackslash
	KeyRightBracket
	KeyGrave
	KeyWorld1 // the extra key of an ISO keyboard, beside the left Shift
	KeyWorld2 // another name for the same key
	KeyLeftShift
	KeyLeftControl
	KeyLeftAlt
	KeyLeftSuper
	KeyRightShift
	KeyRightControl
	KeyRightAlt
	KeyRightSuper
	KeyMenu
	KeyCapsLock
	KeyScrollLock
	KeyNumLock
	KeyPrintScreen
	KeyPause
	KeyF1
	KeyF2
	KeyF3
	KeyF4
	KeyF5
	KeyF6
	KeyF7
	KeyF8
	KeyF9
	KeyF10
	KeyF11
	KeyF12
	KeyF13
	KeyF14
	KeyF15
	KeyF16
	KeyF17
	KeyF18
	KeyF19
	KeyF20
	KeyF21
	KeyF22
	KeyF23
	KeyF24
	KeyF25
	KeyNumpad0
	KeyNumpad1
	KeyNumpad2
	KeyNumpad3
	KeyNumpad4
	KeyNumpad5
	KeyNumpad6
	KeyNumpad7
	KeyNumpad8
	KeyNumpad9
	KeyNumpadDecimal
	KeyNumpadDivide
	KeyNumpadMultiply
	KeyNumpadSubtract
	KeyNumpadAdd
	KeyNumpadEnter
	KeyNumpadEqual
)

// The mouse's buttons, and each direction of its wheel and of its motion.
const (
	MouseLeft Control = 192 + iota
	MouseRight
	MouseMiddle
	MouseBack
	MouseForward
	Mouse6
	Mouse7
	Mouse8
	WheelLeft
	WheelRight
	WheelUp
	WheelDown
	MotionLeft
	MotionRight
	MotionUp
	MotionDown
)

// The parts of a gamepad, in the Xbox layout. As they stand they mean any
// gamepad; [Control.On] picks one. PadUp, PadRight, PadDown and PadLeft are the
// directional pad, and the thumbs are the clicks of the sticks.
const (
	PadA Control = firstPadControl + iota
	PadB
	PadX
	PadY
	PadLeftBumper
	PadRightBumper
	PadBack
	PadStart
	PadGuide
	PadLeftThumb
	PadRightThumb
	PadUp
	PadRight
	PadDown
	PadLeft
	PadLeftTrigger
	PadRightTrigger
	PadLeftStickLeft
	PadLeftStickRight
	PadLeftStickUp
	PadLeftStickDown
	PadRightStickLeft
	PadRightStickRight
	PadRightStickUp
	PadRightStickDown
)

var controlNames = [...]string{
	KeyA: "A", KeyB: "B", KeyC: "C", KeyD: "D", KeyE: "E", KeyF: "F", KeyG: "G", KeyH: "H",
	KeyI: "I", KeyJ: "J", KeyK: "K", KeyL: "L", KeyM: "M", KeyN: "N", KeyO: "O", KeyP: "P",
	KeyQ: "Q", KeyR: "R", KeyS: "S", KeyT: "T", KeyU: "U", KeyV: "V", KeyW: "W", KeyX: "X",
	KeyY: "Y", KeyZ: "Z", Key0: "0", Key1: "1", Key2: "2", Key3: "3", Key4: "4", Key5: "5",
	Key6: "6", Key7: "7", Key8: "8", Key9: "9", KeySpace: "Space", KeyEnter: "Enter",
	KeyEscape: "Escape", KeyTab: "Tab", KeyBackspace: "Backspace", KeyInsert: "Insert",
	KeyDelete: "Delete", KeyLeft: "Left", KeyRight: "Right", KeyUp: "Up", KeyDown: "Down",
	KeyPageUp: "PageUp", KeyPageDown: "PageDown", KeyHome: "Home", KeyEnd: "End",
	KeyApostrophe: "Apostrophe", KeyComma: "Comma", KeyMinus: "Minus", KeyPeriod: "Period",
	KeySlash: "Slash", KeySemicolon: "Semicolon", KeyEqual: "Equal",
	KeyLeftBracket: "LeftBracket", KeyBackslash: "Backslash", KeyRightBracket: "RightBracket",
	KeyGrave: "Grave", KeyWorld1: "World1", KeyWorld2: "World2", KeyLeftShift: "LeftShift",
	KeyLeftControl: "LeftControl", KeyLeftAlt: "LeftAlt", KeyLeftSuper: "LeftSuper",
	KeyRightShift: "RightShift", KeyRightControl: "RightControl", KeyRightAlt: "RightAlt",
	KeyRightSuper: "RightSuper", KeyMenu: "Menu", KeyCapsLock: "CapsLock",
	KeyScrollLock: "ScrollLock", KeyNumLock: "NumLock", KeyPrintScreen: "PrintScreen",
	KeyPause: "Pause", KeyF1: "F1", KeyF2: "F2", KeyF3: "F3", KeyF4: "F4", KeyF5: "F5",
	KeyF6: "F6", KeyF7: "F7", KeyF8: "F8", KeyF9: "F9", KeyF10: "F10", KeyF11: "F11",
	KeyF12: "F12", KeyF13: "F13", KeyF14: "F14", KeyF15: "F15", KeyF16: "F16", KeyF17: "F17",
	KeyF18: "F18", KeyF19: "F19", KeyF20: "F20", KeyF21: "F21", KeyF22: "F22", KeyF23: "F23",
	KeyF24: "F24", KeyF25: "F25", KeyNumpad0: "Numpad0", KeyNumpad1: "Numpad1",
	KeyNumpad2: "Numpad2", KeyNumpad3: "Numpad3", KeyNumpad4: "Numpad4", KeyNumpad5: "Numpad5",
	KeyNumpad6: "Numpad6", KeyNumpad7: "Numpad7", KeyNumpad8: "Numpad8", KeyNumpad9: "Numpad9",
	KeyNumpadDecimal: "NumpadDecimal", KeyNumpadDivide: "NumpadDivide",
	KeyNumpadMultiply: "NumpadMultiply", KeyNumpadSubtract: "NumpadSubtract",
	KeyNumpadAdd: "NumpadAdd", KeyNumpadEnter: "NumpadEnter", KeyNumpadEqual: "NumpadEqual",

	MouseLeft: "MouseLeft", MouseRight: "MouseRight", MouseMiddle: "MouseMiddle",
	MouseBack: "MouseBack", MouseForward: "MouseForward", Mouse6: "Mouse6", Mouse7: "Mouse7",
	Mouse8: "Mouse8", WheelLeft: "WheelLeft", WheelRight: "WheelRight", WheelUp: "WheelUp",
	WheelDown: "WheelDown", MotionLeft: "MotionLeft", MotionRight: "MotionRight",
	MotionUp: "MotionUp", MotionDown: "MotionDown",

	PadA: "PadA", PadB: "PadB", PadX: "PadX", PadY: "PadY", PadLeftBumper: "PadLeftBumper",
	PadRightBumper: "PadRightBumper", PadBack: "PadBack", PadStart: "PadStart",
	PadGuide: "PadGuide", PadLeftThumb: "PadLeftThumb", PadRightThumb: "PadRightThumb",
	PadUp: "PadUp", PadRight: "PadRight", PadDown: "PadDown", PadLeft: "PadLeft",
	PadLeftTrigger: "PadLeftTrigger", PadRightTrigger: "PadRightTrigger",
	PadLeftStickLeft: "PadLeftStickLeft", PadLeftStickRight: "PadLeftStickRight",
	PadLeftStickUp: "PadLeftStickUp", PadLeftStickDown: "PadLeftStickDown",
	PadRightStickLeft: "PadRightStickLeft", PadRightStickRight: "PadRightStickRight",
	PadRightStickUp: "PadRightStickUp", PadRightStickDown: "PadRightStickDown",
}
