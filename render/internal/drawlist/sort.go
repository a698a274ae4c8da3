package drawlist

import (
	"cmp"
	"slices"
)

// mergeAbove is the number of commands past which copying vertices, so that
// sorted commands can be joined, is cheaper than drawing each.
const mergeAbove = 64

// Sorter puts lists in drawing order. It reuses its memory.
type Sorter struct {
	sorted List // shares all but what it rearranges with the original
	own    List // holds the rearranged arrays
	order  []int32
}

// Sort returns l with its commands in drawing order. It does not change l, and
// the result is valid until the next call.
func (s *Sorter) Sort(l *List) *List {
	s.own.Reset()
	s.sorted, s.order = *l, s.order[:0]
	for i := range l.Commands {
		s.order = append(s.order, int32(i))
	}
	slices.SortFunc(s.order, func(a, b int32) int {
		return cmp.Or(compare(&l.Commands[a], &l.Commands[b]), int(a-b))
	})
	if len(l.Commands) <= mergeAbove || slices.IsSorted(s.order) {
		for _, i := range s.order {
			s.own.Commands = append(s.own.Commands, l.Commands[i])
		}
	} else {
		for _, i := range s.order {
			s.own.add(l, l.Commands[i])
		}
		s.sorted.Quads, s.sorted.Shapes, s.sorted.Triangles = s.own.Quads, s.own.Shapes, s.own.Triangles
		s.sorted.Motions, s.sorted.Instances = s.own.Motions, s.own.Instances
	}
	s.sorted.Commands = s.own.Commands
	return &s.sorted
}

// phases orders the kinds of command within a layer. The 2D ones are in phase 0.
var phases = [...]int{Clear: -2, Meshes: -1, Raw3D: -1, Post: 1}

func compare(a, b *Command) int {
	switch {
	case a.Rehearsed && !b.Rehearsed:
		return -1
	case b.Rehearsed && !a.Rehearsed:
		return 1
	case a.Order != b.Order:
		return cmp.Or(cmp.Compare(a.Pass, b.Pass), cmp.Compare(a.Scene, b.Scene), cmp.Compare(a.Layer, b.Layer))
	case !a.Kind.OnStage() || !b.Kind.OnStage():
		return phases[a.Kind] - phases[b.Kind]
	}
	return cmp.Or(cmp.Compare(a.Stage, b.Stage), a.class()-b.class(), cmp.Compare(b.Depth, a.Depth))
}

// class orders a stage: opaque meshes, raw GL, and then translucent meshes.
func (c *Command) class() int {
	switch {
	case c.Kind == Raw3D:
		return 1
	case c.Surface.Translucent:
		return 2
	}
	return 0
}

// add copies c, and what it draws, from another list.
func (l *List) add(from *List, c Command) {
	if c.Moving {
		motions := Range{c.Motion, c.Count}
		if c.MovesAsOne() {
			motions.Count = 1
		}
		c.Motion = take(&l.Motions, from.Motions, motions)
	}
	switch c.Kind {
	case Sprites:
		c.First = take(&l.Quads, from.Quads, c.Range)
	case Shapes, Polygon:
		c.First = take(&l.Shapes, from.Shapes, c.Range)
	case Triangles:
		c.First = take(&l.Triangles, from.Triangles, c.Range)
	case Meshes:
		c.First = take(&l.Instances, from.Instances, c.Range)
	}
	if n := len(l.Commands); n > 0 {
		last := &l.Commands[n-1]
		if last.State == c.State && last.Pass == c.Pass && c.Joins() {
			last.Count += c.Count
			last.Cropped = last.Cropped || c.Cropped
			return
		}
	}
	l.Commands = append(l.Commands, c)
}

// take appends a range of from to a slice, and returns where it starts there.
func take[T any](to *[]T, from []T, r Range) int32 {
	first := len(*to)
	*to = append(*to, from[r.First:r.End()]...)
	return int32(first)
}
