package opengl

import "testing"

func TestLocateReadsEachDriversLog(t *testing.T) {
	for log, want := range map[string]string{
		"0:10012(5): error: `x' undeclared\n\x00":                   "sun.frag:12: error: `x' undeclared",
		"0(10012) : error C1008: undefined variable\n":              "sun.frag:12: error C1008: undefined variable",
		"ERROR: 0:10012: 'x' : undeclared\nWARNING: 0:10003: odd\n": "sun.frag:12: error: 'x' : undeclared; sun.frag:3: warning: odd",
		"0:57(1): error: in the renderer's own part":                "0:57(1): error: in the renderer's own part",
	} {
		if got := locate(log, "sun.frag"); got != want {
			t.Errorf("%q gives %q, want %q", log, got, want)
		}
	}
}
