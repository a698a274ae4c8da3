// Package engine is the game loop. It runs a game's systems in fixed steps,
// draws between the steps, and can record a run and replay it exactly. It needs
// no cgo: package app gives it a real window, and package enginetest a virtual one.
//
// A game is a list of [System] values, its own types. In each frame the loop
//
//  1. polls input, and calls each [Updater] once, in real time;
//  2. calls each [Stepper] once for every step that is due: none, one or several;
//  3. calls each [Drawer] once, and presents the picture.
//
// Steps are the game. They see only what their [Tick] offers, and it is all
// recorded: change the game's state in steps alone, from nothing else, and a run
// replays at any frame rate. Per-frame code is for what surrounds the game, such
// as options, mouse-look and time control, through [Update].
//
// A system that also lists its state, as a [Keeper], gets checked replays,
// [Tick.Snapshot], [Tick.Save] and online play, which is in package rollback.
// Package audio plays sound from any hook, and package render draws.
//
// All hooks run on the goroutine that drives the [Loop].
package engine
