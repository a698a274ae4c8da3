package desktop

import (
	"errors"
	"log"
	"strings"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// attempt runs GLFW calls that may fail, and gives their failure one form. The
// binding returns some errors, panics with others, and sends the most telling
// kind, platform errors, only to the standard logger. Those are the cause if
// the calls fail, and noise if they succeed.
func attempt(calls func() error) (err error) {
	var logged strings.Builder
	output := log.Writer()
	log.SetOutput(&logged)
	defer func() {
		log.SetOutput(output)
		if r := recover(); r != nil {
			failure, ok := r.(*glfw.Error)
			if !ok {
				panic(r)
			}
			err = failure
		}
		for line := range strings.Lines(logged.String()) {
			_, cause, fromGLFW := strings.Cut(line, "PlatformError: ")
			if !fromGLFW {
				_, _ = output.Write([]byte(line)) // another goroutine's message, passed on as the logger would
			} else if err != nil {
				err = errors.New(strings.TrimSpace(cause))
			}
		}
	}()
	return calls()
}
