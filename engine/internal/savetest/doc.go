// Package savetest has the tests of save games, which play whole games through
// the engine's public API. It has no code of its own.
package savetest
