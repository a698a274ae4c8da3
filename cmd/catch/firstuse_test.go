package main

import (
	"testing"

	"github.com/isotick/isotick/cmd/internal/sampletest"
)

func TestNoDrawCallWaits(t *testing.T) {
	p := &paddle{}
	sampletest.CheckFirstUses(t, config, p, &rain{paddle: p})
}
