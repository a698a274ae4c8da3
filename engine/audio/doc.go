// Package audio plays sound on the game's own clock. A sound that step N plays
// starts at that step's own sample, a constant delay after the step is seen,
// however steps fall into frames. It needs no cgo.
//
// Give the game a [Mixer] as a global system, [Load] a sound, and call
// [Sound.Play] from a hook. Package speaker has the device.
//
// Nothing can be read back: not whether a sound has ended, nor whether there is
// a device. So a game runs and replays in the same way with sound or without.
// Steps that are run again, by a rollback or the sync test, play nothing twice,
// and those that a seek passes over are silent.
package audio
