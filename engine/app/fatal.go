package app

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
)

// alertLength is how many bytes a message box holds and still fits a small screen.
const alertLength = 1500

// exit tells of a fatal error and ends the process.
func (a *App) exit(status int, err error) {
	fmt.Fprintf(os.Stderr, "%s: %s\n", filepath.Base(os.Args[0]), strings.ReplaceAll(err.Error(), "\n", "; "))
	if a.needsAlerts() {
		a.alert(err.Error())
	}
	os.Exit(status)
}

// needsAlerts reports whether there is a player who cannot see standard error.
func (a *App) needsAlerts() bool { return !a.Headless && lacksConsole() }

func (a *App) alert(text string) {
	if len(text) > alertLength {
		text = strings.ToValidUTF8(text[:alertLength], "") + "…"
	}
	alert(cmp.Or(a.Config.Title, filepath.Base(os.Args[0]))+" has stopped", text)
}

// alertOfPanic must be deferred. It shows a panic to the player, and lets it go on.
func (a *App) alertOfPanic() {
	if r := recover(); r != nil {
		stack := string(debug.Stack())
		// The calls that matter are those below the first panic, which is listed last.
		a.alert(fmt.Sprintf("panic: %v\n%s", r, stack[max(strings.LastIndex(stack, "\npanic("), 0):]))
		panic(r)
	}
}
