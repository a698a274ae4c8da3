package app

import (
	"cmp"
	"errors"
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
	if a.report != nil {
		text = a.report.Error() + "\n\n" + text
	}
	alert(cmp.Or(a.Config.Title, filepath.Base(os.Args[0]))+" has stopped", text)
}

// endAbruptly is for a run that did not return. Its cause is what recover gave: a
// panic, which is shown to the player and then goes on, or nil for runtime.Goexit.
func (a *App) endAbruptly(cause any) {
	if cause == nil {
		// Without this, the goroutines that wait for signals would keep the process alive.
		a.exit(1, errors.New("a hook called runtime.Goexit"))
	}
	if a.needsAlerts() {
		stack := string(debug.Stack())
		// The calls that matter are those below the first panic, which is listed last.
		a.alert(fmt.Sprintf("panic: %v\n%s", cause, stack[max(strings.LastIndex(stack, "\npanic("), 0):]))
	}
	panic(cause)
}
