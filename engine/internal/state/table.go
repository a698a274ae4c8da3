package state

import "unsafe"

// The walker's table finds the blocks that several links may lead to. It is a hash
// table that is never cleared, since that would make every small walk as slow as the
// largest. A slot counts only if the block that it names belongs in that slot.

// slot returns the place in the table for an address. Neighbours in memory are
// neighbours here, so that a walk through a large state stays in the cache.
func (w *Walker) slot(at unsafe.Pointer) *int32 {
	address := uintptr(at)
	return &w.table[(address>>4+address>>13*40503)&uintptr(len(w.table)-1)]
}

// newest returns the block that was last put in a slot, or -1.
func (w *Walker) newest(slot *int32) int32 {
	if i := *slot; uint(i) < uint(len(w.blocks)) && w.blocks[i].shared && w.slot(w.blocks[i].at) == slot {
		return i
	}
	return -1
}

// lookUp returns the index of a block that is in the table, or -1.
func (w *Walker) lookUp(e extent) int {
	i := w.newest(w.slot(e.at))
	for i >= 0 && w.blocks[i].extent != e {
		i = w.blocks[i].older
	}
	return int(i)
}

// share returns the index of a block, which it adds unless it is known.
func (w *Walker) share(e extent, f form, link unsafe.Pointer) int {
	if i := w.lookUp(e); i >= 0 {
		return i
	}
	if len(w.blocks) > len(w.table)/2 {
		w.table = make([]int32, 4*len(w.table))
		for i := range w.blocks {
			if w.blocks[i].shared {
				w.enter(i)
			}
		}
	}
	i := w.add(e, f, link)
	w.enter(i)
	return i
}

func (w *Walker) enter(i int) {
	b := &w.blocks[i]
	slot := w.slot(b.at)
	b.shared = false
	b.older = w.newest(slot)
	b.shared, *slot = true, int32(i)
}

// forget drops the blocks from an index on.
func (w *Walker) forget(from int) {
	for i := len(w.blocks) - 1; i >= from; i-- {
		if b := &w.blocks[i]; b.shared {
			*w.slot(b.at) = b.older
		}
	}
	clear(w.blocks[from:])
	w.blocks, w.next = w.blocks[:from], from
}
