package main

import (
	"testing"

	"github.com/isotick/isotick/cmd/internal/sampletest"
)

func TestNoDrawCallWaits(t *testing.T) {
	file, saved, err := openPrefs(t.TempDir() + "/prefs.json")
	if err != nil {
		t.Fatal(err)
	}
	options := newPanel(file, saved, func(err error) { t.Log(err) })
	sampletest.CheckFirstUses(t, newConfig(saved), &gallery{player: &options.prefs}, options)
}
