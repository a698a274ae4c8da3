package main

import (
	"bytes"
	"testing"

	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/platform"
)

func TestCatchingAndReplaying(t *testing.T) {
	var recording bytes.Buffer
	recorded := config
	recorded.Record = &recording
	p := &paddle{}
	r := &rain{paddle: p}
	game := enginetest.New(t, recorded, p, r)

	game.Run(1)
	toward := platform.KeyRight
	if r.drops[0].Get().X() < p.x.Get() {
		toward = platform.KeyLeft
	}
	game.Press(toward)
	game.RunUntil(60, func() bool { return max(r.drops[0].Get().X()-p.x.Get(), p.x.Get()-r.drops[0].Get().X()) <= 40 })
	game.Release(toward)
	game.RunUntil(120, func() bool { return r.score == 1 })
	game.Close()

	again := &paddle{}
	enginetest.Replay(t, &recording, config, again, &rain{paddle: again})
}

func TestPauseFreezesTheRain(t *testing.T) {
	r := &rain{paddle: &paddle{}}
	game := enginetest.New(t, config, r.paddle, r)
	game.Tap(platform.KeyEscape)
	game.Run(600)
	if len(r.drops) != 1 || r.drops[0].Get().Y() > 0 {
		t.Errorf("the rain went on: %d drops", len(r.drops))
	}
}
