package tape

import (
	"fmt"
	"math"
	"time"

	"github.com/isotick/isotick/engine/internal/codec"
	"github.com/isotick/isotick/engine/internal/gate"
	"github.com/isotick/isotick/platform"
)

// This file has the layouts of the records with several fields, for reading and writing alike.

func (h *Header) code(c *codec.Coder, version uint32) {
	c.String(&h.Game, maxString)
	c.String(&h.Build, maxString)
	codec.Fixed(c, 8, &h.Seed)
	codec.Number(c, &h.StepRate.Num, 0, math.MaxInt64)
	codec.Number(c, &h.StepRate.Den, 0, math.MaxInt64)
	if version > 1 {
		c.Flags(&h.FirstRules, &h.SecondRules)
	}
	h.FirstRules = h.FirstRules || version == 1
	h.SecondRules = h.SecondRules || h.FirstRules || version == 2
}

func (e *End) code(c *codec.Coder) {
	codec.Number(c, &e.Ticks, 0, math.MaxUint64)
	codec.Fixed(c, 8, &e.Hash)
}

// codeControl codes the control that starts a record of tagLevel, tagControl or tagPress.
func codeControl(c *codec.Coder, control platform.Control) platform.Control {
	if codec.Number(c, &control, 0, math.MaxUint16); c.Reading && !control.Valid() {
		c.Require(false, fmt.Sprintf("it names the unknown control %d", control))
	}
	return control
}

// codeCell codes the rest of such a record.
func codeCell(c *codec.Coder, t tag, cell *gate.Cell) {
	switch t {
	case tagLevel:
		codeLevel(c, &cell.Value)
	case tagControl:
		hasValue := cell.Value != impliedValue(cell.Held)
		has := [...]bool{cell.Presses != 0, cell.Releases != 0, cell.Repeats != 0}
		if c.Flags(&cell.Held, &hasValue, &has[0], &has[1], &has[2]); hasValue {
			c.Float(&cell.Value)
		} else {
			cell.Value = impliedValue(cell.Held)
		}
		for i, count := range [...]*uint32{&cell.Presses, &cell.Releases, &cell.Repeats} {
			if has[i] {
				codec.Number(c, count, 0, math.MaxUint32)
			}
		}
	case tagPress:
		codec.Fixed(c, 1, &cell.Modifiers)
		codeLevel(c, &cell.Phase)
		cell.Age = time.Duration(int32(c.Uint(uint64(cell.Age.Microseconds()), 4))) * time.Microsecond
		c.Require(cell.Modifiers&^gate.AllModifiers == 0 && cell.Age.Abs() <= gate.MaxAge, "a press has an unknown modifier, or an age of over a minute")
	}
}

func codeLevel(c *codec.Coder, value *float32) {
	*value = gate.FromLevel(uint16(c.Uint(uint64(gate.Level(*value)), 2)))
}

// impliedValue is that of a control whose record gives none.
func impliedValue(held bool) float32 {
	if held {
		return 1
	}
	return 0
}

func codeMessage(c *codec.Coder, m *gate.Message) {
	c.String(&m.Name, maxString)
	c.Bytes(&m.Data, gate.MaxMessageBytes)
}

func codeJobEnd(c *codec.Coder, end *gate.JobEnd) {
	codec.Number(c, &end.Job, 0, math.MaxUint64)
	c.Flags(&end.Failed)
	c.String(&end.Error, maxString)
}

// codeMatch codes the start of a match, or the end of one as the zero Match.
func codeMatch(c *codec.Coder, m *gate.Match) {
	if codec.Number(c, &m.Number, 0, math.MaxInt32); m.Number == 0 {
		return
	}
	names := &m.Names
	axes := len(names.All) - names.Actions
	codec.Number(c, &m.Players, 2, gate.MaxPlayers)
	codec.Fixed(c, 8, &m.Seed)
	codec.Number(c, &names.Actions, 0, gate.MaxPlayerNames)
	if codec.Number(c, &axes, 0, gate.MaxPlayerNames-names.Actions); c.Reading {
		names.All = make([]string, names.Actions+axes)
	}
	for i := range names.All {
		c.String(&names.All[i], maxString)
	}
}
