package app

import (
	"debug/pe"
	"os"
	"strings"

	"golang.org/x/sys/windows"
)

// lacksConsole reports whether the program was linked with -H windowsgui. Its
// standard error is then either nowhere or a launcher's, which no player reads.
func lacksConsole() bool {
	path, err := os.Executable()
	if err != nil {
		return false
	}
	program, err := pe.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = program.Close() }() // it was only read
	switch header := program.OptionalHeader.(type) {
	case *pe.OptionalHeader64:
		return header.Subsystem == pe.IMAGE_SUBSYSTEM_WINDOWS_GUI
	case *pe.OptionalHeader32:
		return header.Subsystem == pe.IMAGE_SUBSYSTEM_WINDOWS_GUI
	}
	return false
}

// alert shows a message box, and waits for the player to close it.
func alert(title, text string) {
	wide := func(s string) *uint16 { return windows.StringToUTF16Ptr(strings.ReplaceAll(s, "\x00", "")) }
	// If this fails too, there is no way left to say so.
	_, _ = windows.MessageBox(0, wide(text), wide(title), windows.MB_ICONERROR|windows.MB_SETFOREGROUND)
}
