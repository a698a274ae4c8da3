// Package exporttest has the tests of exports, and no code of its own. They play
// sound, so they are kept out of package app: go mod tidy downloads what the tests
// of a game's imports need, and a game with no sound should fetch no decoder.
package exporttest
