// Package rollback lets two to four peers play one game over a bad network.
//
// Every peer runs the same steps. Only the players' actions and axes travel, and
// steps read them with [input.State.Player], as they do in local play. A peer does
// not wait for remote input: it predicts that nothing has changed. When the truth
// turns out to differ, it restores a snapshot and runs the steps since then again,
// within the frame. The systems of a match therefore need a State hook.
//
// A [Session] is a global system. Until [Session.Host] or [Session.Join] gives it
// a connection it does nothing, and the game runs as any other. When all the
// players are there, it pushes the match's scene on every peer at once.
//
// Guests can go, come back, come late or only watch, while the others play on. A step asks
// [input.Player.Present] who is there. The host cannot move to another machine.
//
// It runs over any [net.PacketConn]. It does not find players, get through a NAT
// or encrypt: a connection that does, such as DTLS or WebRTC, can stand in for
// UDP. Package netsim makes bad networks to test on. docs/rollback.md is the
// guide, and docs/formats.md has the protocol.
package rollback
