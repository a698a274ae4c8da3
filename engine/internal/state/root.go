package state

import (
	"encoding"
	"fmt"
	"reflect"
	"strings"
	"unsafe"
)

// A Root is a variable that is state, with all that can be reached from it.
type Root struct {
	// Name starts the path of every field within the root. It may be empty.
	Name string
	// System is the name of the system that keeps it, for errors.
	System string

	// An encoded root has no plan, and its variable is an [Encoded]. Its copies share
	// that, so that all can [Root.MoveTo] another value.
	extent
}

func (e extent) encoded() *Encoded { return (*Encoded)(e.at) }

// memory returns where the root's variable lies, or its library if that is behind a pointer.
func (r Root) memory() addressRange {
	if r.plan != nil {
		return rangeOf(r.at, r.plan.size)
	}
	if v := reflect.ValueOf(*r.encoded()); v.Kind() == reflect.Pointer {
		return rangeOf(v.UnsafePointer(), v.Type().Elem().Size())
	}
	return addressRange{}
}

func (r Root) form() form {
	if r.plan == nil {
		return encodedForm
	}
	return rootForm
}

// MoveTo makes a root stand for the variable that its system lists now, after it has
// started again, and reports whether it can. A copy holds the addresses of ordinary
// data, so that must not have moved.
func (r Root) MoveTo(now Root) bool {
	if r.plan == nil && now.plan == nil {
		*r.encoded() = *now.encoded()
		return true
	}
	return r.extent == now.extent
}

// Covers reports whether another root's variable is a part of this one that is kept.
func (r Root) Covers(other Root) bool {
	if r.plan == nil || other.plan == nil {
		return false
	}
	_, ok := r.plan.stepsTo(nil, uintptr(other.at)-uintptr(r.at), other.plan.typ)
	return ok && r.memory().contains(other.memory())
}

// Encoded is state that makes its own copy, as bytes. Equal states must give
// equal bytes.
type Encoded interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// badField says which field cannot be handled, and why.
func badField(path, reason string) error {
	return fmt.Errorf("%s: %s", strings.TrimSuffix("state field "+path, " field "), reason)
}

// fieldError is badField for a field of a known system.
func fieldError(system, path, reason string) error {
	return &SystemError{system, badField(path, reason)}
}

// A SystemError is a fault in one system's state.
type SystemError struct {
	Name string
	Err  error
}

func (e *SystemError) Error() string { return fmt.Sprintf("system %q: %v", e.Name, e.Err) }
func (e *SystemError) Unwrap() error { return e.Err }

// NewRoot returns the root for the variable that pointer points at. It checks
// what the type alone can tell. What lies behind a pointer or an interface is
// checked when it is reached, since it may turn out to be another system.
func (w *Walker) NewRoot(name string, pointer any) (Root, error) {
	v := reflect.ValueOf(pointer)
	if v.Kind() != reflect.Pointer {
		return Root{}, badField(name, fmt.Sprintf("got a %T, and not a pointer to the variable", pointer))
	}
	if v.IsNil() {
		return Root{}, badField(name, fmt.Sprintf("got a nil %T, and not a pointer to the variable", pointer))
	}
	w.prepare()
	p := w.plans.of(v.Type().Elem())
	return Root{Name: name, extent: extent{v.UnsafePointer(), p, 1}}, w.checkType(p, name, map[*plan]bool{})
}

// NewEncodedRoot returns a root for state that makes its own copy.
func NewEncodedRoot(name string, e Encoded) (Root, error) {
	if v := reflect.ValueOf(e); e == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return Root{}, badField(name, "it is nil")
	}
	return Root{Name: name, extent: extent{at: unsafe.Pointer(&e)}}, nil
}

func (w *Walker) checkType(p *plan, path string, checked map[*plan]bool) error {
	if p.plain() || checked[p] {
		return nil
	}
	checked[p] = true
	switch p.kind {
	case refusedKind:
		return badField(path, p.reason)
	case structKind:
		for _, f := range p.fields {
			if err := w.checkType(f.plan, join(path, f.name), checked); err != nil {
				return err
			}
		}
	case arrayKind, sliceKind:
		return w.checkType(w.plans.target(p), path+"[]", checked)
	case mapKind:
		if w.plans.target(p).gaps {
			return badField(path, gapInMap)
		}
		return w.checkType(p.elem.fields[1].plan, path+"[]", checked)
	}
	return nil
}

// gapInMap is an error because a map is restored by filling it anew, which would
// lose the fields that are left out.
const gapInMap = "a map's keys and values cannot have fields that are left out: hold pointers to them"

func join(path, field string) string {
	if path == "" || field == "" {
		return path + field
	}
	return path + "." + field
}
