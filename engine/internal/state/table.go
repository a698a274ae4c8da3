package state

import (
	"math"
	"math/bits"
	"unsafe"
)

// The walker's table finds the blocks that several links may lead to. A walk through many
// small objects spends most of its time here, waiting for memory. So this is not a Go map:
// neighbours in memory are neighbours here, and one slot usually gives the whole answer.
//
// It is not cleared, since that would make every small walk as slow as the largest. Blocks
// have serial numbers that go on from walk to walk, and a slot with an old one is free.

type slot struct {
	address uintptr
	kind    uint32 // the plan's number, and in the lowest bit, whether the count is other than 1
	serial  uint32
}

// probe returns the slot for a block: the one that it is in, with its index, or else
// a free one, with -1. It also returns the kind that the block has there.
func (w *Walker) probe(e extent) (s *slot, kind uint32, index int) {
	address, kind, position := uintptr(e.at), e.plan.number<<1, uintptr(e.at)>>max(bits.Len(uint(e.plan.size))-1, 0)
	if e.count != 1 {
		kind |= 1
	}
	// A run of 256 neighbours that finds its slots taken moves on as one.
	stride := uintptr((uint64(position>>8)+uint64(e.count)<<32)*0x9e3779b97f4a7c15>>32) | 1
	for {
		position += stride
		s = &w.table[position&uintptr(len(w.table)-1)]
		i := s.serial - w.firstSerial
		if i >= uint32(len(w.blocks)) {
			return s, kind, -1
		}
		if s.address == address && s.kind == kind && (e.count == 1 || w.blocks[i].count == e.count) {
			return s, kind, int(i)
		}
	}
}

// lookUp returns the index of a block that is in the table, or -1.
func (w *Walker) lookUp(e extent) int {
	if e.plan == nil {
		return -1
	}
	_, _, i := w.probe(e)
	return i
}

// share returns the index of a block, which it adds unless it is known.
func (w *Walker) share(e extent, f form, link unsafe.Pointer) int {
	s, kind, i := w.probe(e)
	if i < 0 {
		i = w.add(e, f, link)
		*s, w.blocks[i].shared = slot{uintptr(e.at), kind, w.firstSerial + uint32(i)}, true
		if len(w.blocks) > len(w.table)/2 {
			w.growTable()
		}
	}
	return i
}

func (w *Walker) growTable() {
	w.table = make([]slot, 1<<bits.Len(uint(2*len(w.blocks))))
	for i := range w.blocks {
		if b := &w.blocks[i]; b.shared {
			s, kind, _ := w.probe(b.extent)
			*s = slot{uintptr(b.at), kind, w.firstSerial + uint32(i)}
		}
	}
}

// forget drops the blocks from an index on. It frees their slots in the reverse of the
// order in which they were taken, which leaves the others where a probe finds them.
func (w *Walker) forget(from int) {
	for i := len(w.blocks) - 1; i >= from; i-- {
		if b := &w.blocks[i]; b.shared {
			s, _, _ := w.probe(b.extent)
			*s = slot{}
		}
	}
	w.blocks, w.next = w.blocks[:from], from
}

// forgetAll drops all the blocks, for a new walk.
func (w *Walker) forgetAll() {
	if w.firstSerial += uint32(len(w.blocks)) + 1; w.firstSerial > math.MaxInt32 {
		clear(w.table)
		w.firstSerial = 1
	}
	// Old blocks keep memory alive, but clearing them each time would empty the cache.
	if w.walks++; w.walks%256 == 0 {
		clear(w.blocks[:cap(w.blocks)])
	}
	w.blocks, w.next = w.blocks[:0], 0
}
