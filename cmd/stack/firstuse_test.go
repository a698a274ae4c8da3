package main

import (
	"testing"

	"github.com/isotick/isotick/cmd/internal/sampletest"
	"github.com/isotick/isotick/cmd/stack/internal/pile"
)

func TestNoDrawCallWaits(t *testing.T) {
	sampletest.CheckFirstUses(t, pile.Config(), pile.Scene()...)
}
