package platform

import "strings"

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

// controlNames is indexed by Control. Each group's names are in the order of its constants.
var controlNames = func() (names [PadRightStickDown + 1]string) {
	copy(names[KeyA:], strings.Fields(`
		A B C D E F G H I J K L M N O P Q R S T U V W X Y Z 0 1 2 3 4 5 6 7 8 9
		Space Enter Escape Tab Backspace Insert Delete Left Right Up Down PageUp PageDown Home End
		Apostrophe Comma Minus Period Slash Semicolon Equal LeftBracket Backslash RightBracket Grave World1 World2
		LeftShift LeftControl LeftAlt LeftSuper RightShift RightControl RightAlt RightSuper
		Menu CapsLock ScrollLock NumLock PrintScreen Pause
		F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 F13 F14 F15 F16 F17 F18 F19 F20 F21 F22 F23 F24 F25
		Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
		NumpadDecimal NumpadDivide NumpadMultiply NumpadSubtract NumpadAdd NumpadEnter NumpadEqual`))
	copy(names[MouseLeft:], strings.Fields(`
		MouseLeft MouseRight MouseMiddle MouseBack MouseForward Mouse6 Mouse7 Mouse8
		WheelLeft WheelRight WheelUp WheelDown MotionLeft MotionRight MotionUp MotionDown`))
	copy(names[PadA:], strings.Fields(`
		PadA PadB PadX PadY PadLeftBumper PadRightBumper PadBack PadStart PadGuide PadLeftThumb PadRightThumb
		PadUp PadRight PadDown PadLeft PadLeftTrigger PadRightTrigger
		PadLeftStickLeft PadLeftStickRight PadLeftStickUp PadLeftStickDown
		PadRightStickLeft PadRightStickRight PadRightStickUp PadRightStickDown`))
	return names
}()
