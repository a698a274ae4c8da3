package opengl

import (
	"strings"
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// timedFrames is how many frames the GPU may be behind before one goes untimed.
const timedFrames = 8

// timer measures frames with a pair of the GPU's timestamps each. An
// elapsed-time query would clash with one in the game's own GL calls.
type timer struct {
	asked           bool
	queries         [][2]uint32 // the start and the end of each frame; none until it starts
	ended, answered uint64      // counts of timed frames
	newest          time.Duration

	// Whatever GL is given the address of escapes, so these live here.
	available int32
	stamps    [2]uint64
}

// GPUTime returns how long the GPU took over the newest frame that it has
// finished. It never waits. Frames are timed from its first call on.
//
// It is 0 until a frame has been measured, and always on a driver that has no
// timestamps or draws with the CPU: Mesa's llvmpipe gives wrong times.
func (r *Renderer) GPUTime() time.Duration {
	if r.closed {
		return 0
	}
	if !r.timer.asked && hasTrueTimestamps() {
		r.timer.start(&r.own)
	}
	r.timer.asked = true
	r.timer.read()
	return r.timer.newest
}

func hasTrueTimestamps() bool {
	var bits int32
	gl.GetQueryiv(gl.TIMESTAMP, gl.QUERY_COUNTER_BITS, &bits)
	name := gl.GoStr(gl.GetString(gl.RENDERER))
	return bits > 0 && !strings.Contains(name, "llvmpipe") && !strings.Contains(name, "softpipe")
}

func (t *timer) start(owner *objects) {
	for range timedFrames {
		t.queries = append(t.queries, [2]uint32{owner.add(gl.GenQueries, gl.DeleteQueries), owner.add(gl.GenQueries, gl.DeleteQueries)})
	}
}

// stamp marks the start of a frame with 0 and its end with 1, if there is a pair of queries for it.
func (t *timer) stamp(end uint64) {
	if t.ended-t.answered < uint64(len(t.queries)) {
		gl.QueryCounter(t.queries[t.ended%timedFrames][end], gl.TIMESTAMP)
		t.ended += end
	}
}

// read takes the answers that are ready. The GPU gives them in order.
func (t *timer) read() {
	for ; t.answered < t.ended; t.answered++ {
		pair := t.queries[t.answered%timedFrames]
		gl.GetQueryObjectiv(pair[1], gl.QUERY_RESULT_AVAILABLE, &t.available)
		if t.available == gl.FALSE {
			return
		}
		for i, query := range pair {
			gl.GetQueryObjectui64v(query, gl.QUERY_RESULT, &t.stamps[i])
		}
		// The counter may have wrapped round, which leaves this frame's time unknown.
		t.newest = max(time.Duration(t.stamps[1]-t.stamps[0]), 0)
	}
}
