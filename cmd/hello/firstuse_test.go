package main

import (
	"testing"

	"github.com/isotick/isotick/cmd/internal/sampletest"
	"github.com/isotick/isotick/engine"
)

func TestNoDrawCallWaits(t *testing.T) {
	sampletest.CheckFirstUses(t, engine.Config{}, &ball{})
}
