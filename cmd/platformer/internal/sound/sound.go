// Package sound makes the platformer's sounds and music, from lists of notes. A
// game with files would call audio.Load and audio.Stream here instead.
package sound

import (
	"errors"

	"github.com/isotick/isotick/engine/audio"
)

// Sounds are all that the game can play.
type Sounds struct {
	Jump, Land, Bounce, Fall *audio.Sound
	Ember, Lantern, Beacon   *audio.Sound
	Move, Choose             *audio.Sound
	Music                    *audio.Sound
}

// Load makes the sounds. The music is made as it plays.
func Load() (Sounds, error) {
	var errs []error
	effect := func(name string, notes ...note) *audio.Sound {
		sound, err := audio.LoadSource(name, rate, newTune(notes))
		errs = append(errs, err)
		return sound
	}
	notes := musicNotes()
	music, err := audio.StreamSource("music", rate, func() (audio.Source, error) { return newTune(notes), nil })
	sounds := Sounds{
		Jump:    effect("jump", note{length: 0.14, wave: triangle, key: -3, slide: 14, volume: 0.3}),
		Land:    effect("land", note{length: 0.07, wave: noise, key: 24, slide: -12, volume: 0.12}),
		Bounce:  effect("bounce", note{length: 0.3, wave: bell, key: -15, slide: 31, volume: 0.4}),
		Fall:    effect("fall", note{length: 0.45, wave: triangle, key: 9, slide: -30, volume: 0.3}, note{length: 0.35, wave: noise, key: 44, slide: -24, volume: 0.15}),
		Ember:   effect("ember", chime(0.06, 0.2, 21, 28)...),
		Lantern: effect("lantern", chime(0.07, 0.5, 9, 16, 21)...),
		Beacon:  effect("beacon", chime(0.11, 0.9, 0, 4, 7, 12, 16, 19, 24)...),
		Move:    effect("move", note{length: 0.05, wave: triangle, key: 16, volume: 0.2}),
		Choose:  effect("choose", chime(0.05, 0.12, 16, 21)...),
		Music:   music,
	}
	return sounds, errors.Join(append(errs, err)...)
}

// chime rings some keys, one after another.
func chime(apart, length float64, keys ...float64) []note {
	notes := make([]note, len(keys))
	for i, key := range keys {
		notes[i] = note{at: float64(i) * apart, length: length, wave: bell, key: key, volume: 0.22}
	}
	return notes
}
