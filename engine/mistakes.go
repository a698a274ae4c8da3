package engine

import (
	"fmt"
	"reflect"
)

// likelyMistakes lists what is probably wrong with a type of system that is
// valid all the same. They are warnings, since a game may run well in spite of them.
func likelyMistakes(t reflect.Type) (mistakes []string) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	if runsOnACopy(t, reflect.TypeFor[Keeper]()) {
		mistakes = append(mistakes, "State has a value receiver, so it keeps a copy of the fields: use a pointer receiver")
	}
	if runsOnACopy(t, reflect.TypeFor[Stepper]()) {
		mistakes = append(mistakes, "Step has a value receiver, so its changes to the fields are lost: use a pointer receiver")
	}
	for _, hook := range []reflect.Type{
		reflect.TypeFor[Starter](), reflect.TypeFor[Stepper](), reflect.TypeFor[Updater](), reflect.TypeFor[Drawer](),
		reflect.TypeFor[Keeper](), reflect.TypeFor[Hasher](), reflect.TypeFor[Stopper](),
	} {
		// Go promotes no method that two embedded types both have.
		if owners := embeddedWith(t, hook); len(owners) > 1 && !reflect.PointerTo(t).Implements(hook) {
			mistakes = append(mistakes, fmt.Sprintf(
				"its embedded %s and %s are both a %s, so neither's hook runs: give it a hook of its own that calls both",
				owners[0].Name, owners[1].Name, hook.Name()))
		}
	}
	return mistakes
}

// runsOnACopy reports whether a struct's hook has a value receiver, although the
// struct has fields that the hook might mean to change or to keep.
func runsOnACopy(t, hook reflect.Type) bool {
	if t.Kind() != reflect.Struct || !t.Implements(hook) {
		return false
	}
	if owners := embeddedWith(t, hook); len(owners) > 0 {
		return runsOnACopy(owners[0].Type, hook)
	}
	for field := range t.Fields() {
		switch field.Type.Kind() {
		case reflect.Pointer, reflect.Map, reflect.Func, reflect.Chan, reflect.Interface:
		default:
			return true
		}
	}
	return false
}

// embeddedWith returns a struct's embedded fields that have a hook.
func embeddedWith(t, hook reflect.Type) (owners []reflect.StructField) {
	for field := range t.Fields() {
		if field.Anonymous && (field.Type.Implements(hook) || reflect.PointerTo(field.Type).Implements(hook)) {
			owners = append(owners, field)
		}
	}
	return owners
}
