package main

import "github.com/isotick/isotick/engine"

// A new game does not need this file: its State hooks give it hashes. These hooks
// are here because recordings of format version 1 are checked by Hash hooks alone.

func (p *paddle) Hash(h *engine.Hash) { h.Float32(p.x.Get()) }

func (r *rain) Hash(h *engine.Hash) {
	h.Int(r.score)
	h.Timer(r.next)
	for i := range r.drops {
		h.Vec2(r.drops[i].Get())
	}
}
