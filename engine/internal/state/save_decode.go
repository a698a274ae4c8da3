package state

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"
	"unsafe"
)

// A Loader decodes the documents of one save.
type Loader struct {
	Walker *Walker
	// Changes are the game's, since the save's version.
	Changes Changes
	// Lossy passes over what has no place, as the runs of old recordings did.
	Lossy bool
	// Snapshots are the game's handles for those that were saved, and StandIn for the rest.
	Snapshots []unsafe.Pointer
	StandIn   unsafe.Pointer

	memory uint64
	undo   []*Copy
}

// Decode sets the holders' state from what was encoded for the same systems, in the same
// order. A holder with no name has been dropped. Roots and fields are matched by name. One
// that the data lacks keeps its value, and one that the holders lack is an error.
//
// The roots are written in place, and so is what they still led to from the start. All
// else is made anew. After an error, call Undo.
func (l *Loader) Decode(data []byte, holders []Holder) (err error) {
	d := &decoder{
		Loader: l, finder: l.Walker.newFinder(holders, l.Changes), known: l.Walker.knownTypes(holders),
		types: map[string]reflect.Type{}, zones: map[string]*time.Location{}, mentioned: l.Changes.fieldNames(),
	}
	defer func() {
		switch raised := recover().(type) {
		case nil:
		case failure:
			d.lost = append(d.lost, raised.error)
		default:
			panic(raised)
		}
		err = errors.Join(d.lost...)
	}()
	d.document = parseDocument(data, len(holders))
	d.allocated, d.savedAs = make([]allocation, len(d.allocations)), d.savedTypes(l.Changes)
	d.findResources()
	d.readRoots()
	d.readBlocks()
	d.finish()
	return nil
}

// Undo puts back all that Decode has written to memory that the game had.
func (l *Loader) Undo() (err error) {
	for _, c := range slices.Backward(l.undo) {
		err = errors.Join(err, c.Restore())
	}
	return err
}

type decoder struct {
	*Loader
	document
	finder
	reader // of the block being read
	where  where

	known     map[string]reflect.Type
	types     map[string]reflect.Type // by their saved names
	savedAs   map[string][]string     // what those names have become, by what that is without packages
	zones     map[string]*time.Location
	mentioned map[string]bool // the fields that changes may concern

	allocated []allocation
	abandoned int    // the allocations before this one are no longer waited for
	links     []link // the first to each block that has been placed, in order

	// Where a field has not gone to its own name, two may have met in one variable.
	moved   bool
	written []written

	lost []error // the reasons to refuse the save that have not ended the reading
}

// where names the field being read, for errors.
type where struct {
	holder       int
	owner, field string // as in Changes
}

func (w where) String() string { return join(w.owner, w.field) }

func (d *decoder) errorf(format string, args ...any) error {
	return fieldError(d.holders[d.where.holder].Name, d.where.String(), fmt.Sprintf(format, args...))
}

// refuse ends the reading.
func (d *decoder) refuse(format string, args ...any) { panic(failure{d.errorf(format, args...)}) }

func (d *decoder) mismatch(p *plan, saved any) {
	d.refuse("the save has %v there, which a %s cannot hold: keep a field of the old type for it, and convert that in State.AfterLoad", saved, p.name)
}

// mostLost is how many fields one error names. A job's error has room for about that many.
const mostLost = 5

// lose refuses something that the save has, and that would otherwise be lost. The
// reading goes on, so that a game which has renamed several fields is told of them at once.
func (d *decoder) lose(format string, args ...any) {
	err := d.errorf(format, args...)
	switch {
	case d.Lossy || slices.ContainsFunc(d.lost, func(told error) bool { return told.Error() == err.Error() }):
	case len(d.lost) < mostLost-1:
		d.lost = append(d.lost, err)
	default:
		panic(failure{err})
	}
}

// remember keeps what is needed to undo a write to memory that the game has.
func (d *decoder) remember(e extent, f form) {
	w, c := d.w, &Copy{}
	w.begin([]Root{{Name: d.where.String(), System: d.holders[d.where.holder].Name}})
	w.root, w.inside = 0, -1
	if w.captureBlock(c, w.add(e, f, nil)); w.err != nil {
		panic(failure{w.err})
	}
	d.undo = append(d.undo, c)
}

// readRoots reads each system's roots, which are listed system by system.
func (d *decoder) readRoots() {
	for i, h := range d.holders {
		for _, root := range h.Roots {
			d.where = where{i, h.Name, root.Name}
			d.remember(root.extent, root.form())
		}
	}
	for _, r := range d.blocks {
		if r.form > encodedForm || d.holders[r.home.index].Name == "" {
			continue
		}
		if r.home.index != d.where.holder {
			d.checkWritten()
		}
		root := d.rootScope(&r)
		d.reader, d.where, d.moved = r.content, where{r.home.index, root.outer.owner(), r.name}, true
		switch {
		case root.fate == found && (root.plan == nil) != (r.form == encodedForm):
			d.refuse("only one of the save and the game has it make its own copy")
		case r.form == rootForm:
			d.field(*root)
			expect(len(d.reader) == 0)
		case root.fate == missing:
			d.noPlace(*root)
		case root.fate == found:
			d.written = append(d.written, written{root.at, d.where, r.content})
			if err := (*root.encoded()).UnmarshalBinary(r.content); err != nil {
				d.refuse("%v", err)
			}
		}
	}
	d.checkWritten()
}

// rootScope returns what a saved root has become.
func (d *decoder) rootScope(r *record) *scope {
	return d.Changes.enter(&scope{holder: &d.holders[r.home.index]}, r.name, false)
}

// readBlocks reads each block once something leads to it, which gives its type.
func (d *decoder) readBlocks() {
	for read := 0; read < len(d.links) || d.abandoned < len(d.allocated); {
		if read == len(d.links) {
			// The game has dropped whatever held this allocation, so its parts stand alone.
			d.abandoned++
			d.release(&d.allocated[d.abandoned-1])
			continue
		}
		r := d.links[read].to
		d.reader, d.where = r.content, d.links[read].where
		for i := range r.length {
			if r.form != mapForm {
				d.value(r.placed.plan, r.placed.plan.index(r.placed.at, i))
			} else {
				for _, f := range r.placed.plan.elem.fields {
					d.value(f.plan, f.in(r.placed.plan.elem.index(r.entries, i)).at)
				}
			}
			d.checkWritten()
		}
		expect(len(d.reader) == 0)
		read++
	}
}

// finish sets the interfaces, innermost first, and then fills the maps. Both copy
// their values, which is why they wait until every link in those has been set.
func (d *decoder) finish() {
	for _, l := range slices.Backward(d.links) {
		if l.to.form == boxForm {
			l.plan.value(l.at).Set(l.to.placed.plan.value(l.to.placed.at))
		}
	}
	for _, l := range d.links {
		r, entry := l.to, l.plan.elem
		if r.form != mapForm {
			continue
		}
		for i := range r.length {
			expect(entry.value(entry.index(r.entries, i)).Field(0).Comparable())
		}
		d.where = l.where
		if keys := r.placed.fillMap(r.entries, r.length); keys != r.length {
			d.lose("its %d saved keys are only %d different ones now, so entries would be lost", r.length, keys)
		}
	}
}
