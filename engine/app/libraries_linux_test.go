//go:build !wayland

package app_test

import (
	"debug/elf"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// A library that a program is linked with must be on every player's machine, or
// the game does not start. GLFW opens X11's extensions only if they are there.
func TestAGameCallsNoOptionalLibraryDirectly(t *testing.T) {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	file, err := elf.Open(program)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	symbols, err := file.ImportedSymbols()
	if err != nil || !slices.ContainsFunc(symbols, func(s elf.ImportedSymbol) bool { return s.Name == "XOpenDisplay" }) {
		t.Fatalf("the program does not import Xlib: %v", err)
	}
	for _, symbol := range symbols {
		for _, prefix := range []string{"XRR", "XRender", "Xinerama", "Xcursor", "XF86", "XFixes", "xcb_", "snd_"} {
			if strings.HasPrefix(symbol.Name, prefix) {
				t.Errorf("the program needs %s", symbol.Name)
			}
		}
	}
}

// The tests of a game's imports count too, since go mod tidy downloads what they need.
func TestAGameWithNoSoundFetchesNoDecoder(t *testing.T) {
	imports, err := exec.Command("go", "list", "-deps", "-f", "{{if and .Module .Module.Main}}{{.ImportPath}}{{end}}", "../../cmd/hello", "../enginetest").Output()
	if err != nil {
		t.Fatal(err)
	}
	args := []string{"list", "-deps", "-test", "-f", "{{with .Module}}{{.Path}}{{end}}"}
	out, err := exec.Command("go", append(args, strings.Fields(string(imports))...)...).Output()
	if err != nil || !strings.Contains(string(out), "glfw") {
		t.Fatalf("go list gave %v and %q", err, out)
	}
	for _, module := range []string{"/beep", "/go-mp3", "/oto", "/purego"} {
		if strings.Contains(string(out), module) {
			t.Errorf("a game like cmd/hello must fetch %s", module)
		}
	}
}
