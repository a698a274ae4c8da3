// Package state copies, restores, hashes, compares and saves ordinary Go data.
//
// A [Root] names a variable. The state is the roots and all the memory that can
// be reached from them, which a [Walker] sees as a list of blocks: a root, the
// target of a pointer, the elements of a slice, the entries of a map. A [Copy]
// holds the content of each block, and writes it back to the same address, so
// shared, circular and interior pointers stay right, and so do pointers into the
// state from outside it.
//
// Three things end the walk:
//
//   - A field tagged `state:"-"` is left out. It is neither read nor written.
//   - A reference is restored, but what it points at is not, and it is not
//     hashed. The references are the fields tagged `state:"ref"`, and the pointers
//     to resources, such as textures.
//   - A pointer to a system that is running is treated as a reference.
//
// A channel, an unsafe pointer or a function with no name is an error unless it is
// nil, and so is any type from sync or sync/atomic. The spare capacity of a slice
// is not state.
//
// The package has three parts. The first two know nothing of the third:
//
//	the walk   plan, root, names, walk and table find the blocks; copy, hash, diff and path use them
//	the search search goes through all the fields of systems, for outside, origin and reconnect
//	saves      the files named save_*: a [Draft] encodes a Copy, and a [Loader] decodes
package state
