package engine

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/isotick/isotick/engine/internal/sim"
	"github.com/isotick/isotick/render"
)

// A Hash sums up a system's state. Write every field that a later step could
// depend on, always in the same order, so never by ranging over a map. Before
// a list whose length can vary, write that length: without it, two different lists
// can have the same sum. Floats count by their bits. The function will not change
// between releases, and is not cryptographic.
type Hash struct{ sum uint64 }

// Uint64 adds integers. It takes a timing.Tick, converted.
func (h *Hash) Uint64(values ...uint64) {
	for _, v := range values {
		h.sum = sim.Mix(h.sum, v)
	}
}

// Int adds integers, alike on 32-bit and 64-bit systems.
func (h *Hash) Int(values ...int) {
	for _, v := range values {
		h.Uint64(uint64(int64(v)))
	}
}

// Bool adds booleans.
func (h *Hash) Bool(values ...bool) {
	for _, v := range values {
		var bit uint64
		if v {
			bit = 1
		}
		h.sum = sim.Mix(h.sum, bit)
	}
}

// Float32 adds floats. It takes a render.Angle, converted, and a matrix m as m[:]... .
func (h *Hash) Float32(values ...float32) {
	for _, v := range values {
		h.Uint64(uint64(math.Float32bits(v)))
	}
}

// Float64 adds floats.
func (h *Hash) Float64(values ...float64) {
	for _, v := range values {
		h.Uint64(math.Float64bits(v))
	}
}

// Vec2 adds vectors.
func (h *Hash) Vec2(values ...mgl32.Vec2) {
	for _, v := range values {
		h.Float32(v[:]...)
	}
}

// Vec3 adds vectors.
func (h *Hash) Vec3(values ...mgl32.Vec3) {
	for _, v := range values {
		h.Float32(v[:]...)
	}
}

// Quat adds rotations.
func (h *Hash) Quat(values ...mgl32.Quat) {
	for _, v := range values {
		h.Float32(v.W, v.V[0], v.V[1], v.V[2])
	}
}

// Transform adds transforms.
func (h *Hash) Transform(values ...render.Transform) {
	for _, v := range values {
		h.Vec3(v.Position, v.Scale)
		h.Quat(v.Rotation)
	}
}

// Timer adds timers.
func (h *Hash) Timer(values ...Timer) {
	for _, timer := range values {
		v := timer.TimerState
		h.Uint64(uint64(v.start), uint64(v.end))
		if v.repeats() {
			h.Uint64(uint64(v.period))
		}
	}
}

// Text adds strings.
func (h *Hash) Text(values ...string) {
	for _, v := range values {
		h.Bytes([]byte(v))
	}
}

// Bytes adds a slice's content.
func (h *Hash) Bytes(v []byte) {
	h.Int(len(v))
	var word uint64
	for i := range len(v) {
		word = word<<8 | uint64(v[i])
		if i%8 == 7 || i == len(v)-1 {
			h.Uint64(word)
			word = 0
		}
	}
}
