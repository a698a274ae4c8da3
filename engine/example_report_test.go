package engine_test

import (
	"log"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/platform"
)

// A reporter writes a report when the player presses F12.
type reporter struct{}

func (reporter) Update(u *engine.Update) {
	if u.Input.Control(platform.KeyF12).Pressed() {
		path, err := u.Report("the player pressed F12")
		log.Println(path, err)
	}
}

func ExampleUpdate_Report() {
	config := engine.Config{Title: "Lamplighter", CrashReports: true}
	config.Global = append(config.Global, reporter{})
}
