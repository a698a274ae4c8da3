package glyph

import (
	"reflect"

	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/harfbuzz"
)

// This file mends two faults of go-text/typesetting v0.3.5 through its private
// fields. With a version that lacks those fields, it takes the library as it is.

// newShaper returns the tables that shape a face's text.
//
// The library skips a rule unless the glyph passes a filter of three bit masks.
// It stops adding to all three once any is full, so that a large font such as
// Inter loses most of its kerning. We let such a filter pass every glyph.
func newShaper(face *font.Face) *harfbuzz.Font {
	mend := func(rule reflect.Value) {
		filter := rule.FieldByName("digest")
		if !filter.IsValid() || filter.Type().Size() != 3*8 {
			return
		}
		const full = ^uint64(0)
		if masks := (*[3]uint64)(filter.Addr().UnsafePointer()); max(masks[0], masks[1], masks[2]) == full {
			*masks = [3]uint64{full, full, full}
		}
	}
	shaper := harfbuzz.NewFont(face)
	for _, table := range []string{"gsubAccels", "gposAccels"} {
		for _, lookup := range privateSlice(reflect.ValueOf(shaper).Elem(), table) {
			mend(lookup)
			for _, subtable := range privateSlice(lookup, "subtables") {
				mend(subtable)
			}
		}
	}
	return shaper
}

// bidiLevels returns each character's level by Unicode's bidirectional algorithm.
// An odd level runs from right to left, and a higher one is nested in a lower.
//
// The library's runs join levels of one direction, which would put a number that
// ends some Arabic words on the wrong side of the English that follows them.
func bidiLevels(text []rune) []bidi.Level {
	runs, levels := new(bidi.Paragraph).Segment(text, bidi.Neutral), make([]bidi.Level, len(text))
	for i := range runs.NumRuns() {
		for run := runs.Run(i); run.Start < run.End; run.Start++ {
			levels[run.Start] = run.Level
		}
	}
	for i, level := range privateSlice(reflect.ValueOf(runs), "levels") {
		levels[i] = bidi.Level(level.Int())
	}
	return levels
}

func privateSlice(owner reflect.Value, name string) (elements []reflect.Value) {
	if field := owner.FieldByName(name); field.Kind() == reflect.Slice {
		for i := range field.Len() {
			elements = append(elements, field.Index(i))
		}
	}
	return elements
}
