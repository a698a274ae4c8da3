package audio_test

import (
	"os"
	"testing"
	"time"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/audio"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/input"
	"github.com/isotick/isotick/platform"
)

var assets = os.DirFS("testdata")

type car struct {
	horn, motor *audio.Sound
	running     audio.Voice
	speed       float32
}

func (c *car) Start(t *engine.Tick) (err error) {
	if c.horn, err = audio.Load(assets, "horn.wav"); err != nil {
		return err
	}
	if c.motor, err = audio.Load(assets, "motor.wav"); err != nil {
		return err
	}
	c.running = c.motor.Play(t, audio.Loop(), audio.Volume(0.4), audio.Fade(time.Second))
	return nil
}

func (c *car) Step(t *engine.Tick) {
	if t.Input.Action("horn").Pressed() {
		c.horn.Play(t)
	}
	c.speed = min(c.speed+t.DT, 1)
	c.running.Set(t, audio.Pitch(1+c.speed))
}

type radio struct{ volume float32 }

func (r *radio) Start(t *engine.Tick) error {
	music, err := audio.Stream(assets, "music.mp3")
	if err != nil {
		return err
	}
	music.Play(t, audio.Loop(), audio.RealTime(), audio.In("music"))
	return nil
}

func (r *radio) Update(u *engine.Update) {
	audio.Group("music").SetVolume(u, r.volume, 0)
}

func loadTheme() (*audio.Sound, error) {
	return audio.Loader{LoopStart: 250 * time.Millisecond}.Stream(assets, "music.mp3")
}

func TestTheThemeLoads(t *testing.T) {
	if _, err := loadTheme(); err != nil {
		t.Error(err)
	}
}

func TestTheHornSounds(t *testing.T) {
	config := engine.Config{Bindings: input.Bindings{Actions: map[string][]platform.Control{"horn": {platform.KeyH}}}}
	var last string
	config.Global = []engine.System{&audio.Mixer{OnPlay: func(name string) { last = name }}}
	game := enginetest.New(t, config, &car{}, &radio{volume: 0.5})
	game.Tap(platform.KeyH)
	game.Run(1)
	if last != "horn.wav" {
		t.Errorf("the last sound was %q", last)
	}
}
