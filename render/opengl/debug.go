package opengl

import (
	"cmp"
	"fmt"

	"github.com/go-gl/gl/v4.1-core/gl"
)

// debugger collects the driver's complaints. The zero debugger is off. It reads
// KHR_debug's log, since the callback would be shared by every context.
type debugger struct {
	on, hasLog bool
	text       [4096]byte
	length     int32
	id, kind   uint32
}

// routine reports whether a message is one by which a driver tells of its
// ordinary work, though it ranks it as a warning: a note on performance, of which
// Intel's has many, or one of three of NVIDIA's.
func routine(kind, id uint32) bool {
	const readBackWaits, storageAllocated, shaderSpecialized = 131154, 131169, 131218
	return kind == gl.DEBUG_TYPE_PERFORMANCE || id == readBackWaits || id == storageAllocated || id == shaderSpecialized
}

func (d *debugger) start() {
	d.on = true
	for i := range integer(gl.NUM_EXTENSIONS) {
		d.hasLog = d.hasLog || gl.GoStr(gl.GetStringi(gl.EXTENSIONS, uint32(i))) == "GL_KHR_debug"
	}
	if d.hasLog {
		gl.Enable(gl.DEBUG_OUTPUT)
		gl.Enable(gl.DEBUG_OUTPUT_SYNCHRONOUS)
		gl.DebugMessageControl(gl.DONT_CARE, gl.DONT_CARE, gl.DONT_CARE, 0, nil, true)
		gl.DebugMessageControl(gl.DONT_CARE, gl.DONT_CARE, gl.DEBUG_SEVERITY_NOTIFICATION, 0, nil, false)
		// The log is short, so a flood of these notes would crowd out a real warning.
		gl.DebugMessageControl(gl.DONT_CARE, gl.DEBUG_TYPE_PERFORMANCE, gl.DONT_CARE, 0, nil, false)
	}
}

// check returns the first complaint since the last call.
func (d *debugger) check() error {
	if !d.on {
		return nil
	}
	var err error
	for d.hasLog && gl.GetDebugMessageLog(1, int32(len(d.text)), nil, &d.kind, &d.id, nil, &d.length, &d.text[0]) > 0 {
		if !routine(d.kind, d.id) {
			err = cmp.Or(err, fmt.Errorf("opengl: the driver says: %s", d.text[:max(d.length-1, 0)]))
		}
	}
	for range 16 { // a lost context has errors for ever
		code := gl.GetError()
		if code == gl.NO_ERROR {
			break
		}
		err = cmp.Or(err, fmt.Errorf("opengl: GL error %#04x", code))
	}
	return err
}
