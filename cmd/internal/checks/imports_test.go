package checks

import (
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// layers lists the packages from the top. Each includes those below its folder
// that are not listed themselves, and may import only itself and later layers.
var layers = []struct {
	folder string
	cgo    bool
}{
	{"cmd/internal/timingfigures", false},
	{"cmd/internal/loopfigures", false},
	{"cmd/frametrace", false},
	{"cmd/internal/svg", false},
	{"cmd", true},
	{"platform/speaker", true}, // above engine/app, so that only a game with sound needs ALSA
	{"engine/app", true},
	{"engine/enginetest", false},
	{"engine/audio", false},
	{"engine/rollback", false},
	{"engine/internal/released", false},
	{"engine/internal/savetest", false},
	{"engine/internal/score", false},
	{"engine/internal/mix", false},
	{"engine", false},
	{"engine/internal/overlay", false},
	{"engine/internal/tracer", false},
	{"engine/internal/meter", false},
	{"engine/internal/plug", false},
	{"engine/internal/synctest", false},
	{"engine/internal/playback", false},
	{"engine/internal/runner", false},
	{"engine/internal/schedule", false},
	{"engine/internal/listen", false},
	{"engine/replay", false},
	{"engine/internal/tape", false},
	{"engine/internal/report", false},
	{"engine/internal/savefile", false},
	{"engine/internal/spool", false},
	{"engine/internal/build", false},
	{"engine/internal/sim", false},
	{"engine/internal/state", false},
	{"engine/input", false},
	{"engine/internal/gate", false},
	{"engine/internal/codec", false},
	{"render/opengl", true},
	{"platform/desktop", true},
	{"render", false},
	{"platform", false},
	{"shaders", false},
	{"timing", false},
}

// owners names the only folders that may import each of these.
var owners = map[string][]string{
	"C":                              {"platform/desktop", "platform/speaker"},
	"github.com/go-gl/gl":            {"render/opengl"},
	"github.com/go-text/typesetting": {"render/internal/glyph"},
	"github.com/go-gl/glfw":          {"platform/desktop"},
	"github.com/ebitengine/oto":      {"platform/speaker"},
	"github.com/gopxl/beep":          {"engine/audio"},
	"github.com/hajimehoshi/go-mp3":  {"engine/audio"},
	"github.com/mewkiz/flac":         {"engine/audio"},
	"github.com/pion/opus":           {"engine/audio"},
	"github.com/zaf/g711":            {"engine/audio"},
	"github.com/ByteArena/box2d":     {"cmd/stack"},
	"github.com/hajimehoshi/ebiten":  {"render/opengl/internal/spritebench/ebitengine"},
}

// machinery is what runs steps and frames. A listener is told what it does, and reaches into none of it.
var machinery = []string{module + "/engine/internal/sim", module + "/engine/internal/runner", module + "/engine/internal/schedule"}

// unseen lists what the two halves of the loop, and the listeners, must never import.
var unseen = map[string][]string{
	"engine/audio":            machinery,
	"engine/internal/score":   machinery,
	"engine/internal/listen":  machinery,
	"engine/internal/meter":   machinery,
	"engine/internal/overlay": machinery,
	"engine/internal/tracer":  machinery,
	"engine/internal/runner":  {module + "/engine/internal/schedule", module + "/render"},
	"engine/rollback":         {module + "/engine/internal/schedule"},
	"engine/internal/sim": {
		"os", "io", "net", module + "/render", module + "/platform",
		module + "/engine/internal/schedule", module + "/engine/internal/tape", module + "/engine/internal/spool",
	},
	"engine/internal/schedule": {
		module + "/engine/internal/sim", module + "/engine/internal/gate", module + "/engine/internal/tape", module + "/engine/input",
	},
}

func within(name, folder string) bool { return strings.HasPrefix(name+"/", folder+"/") }

// layerOf returns the layer with the innermost folder that a package or file is in, or
// -1 if there is none. A package in engine/internal must be listed itself.
func layerOf(pkg string) (found int) {
	found = -1
	for i, layer := range layers {
		if within(pkg, layer.folder) && (found < 0 || len(layer.folder) > len(layers[found].folder)) {
			found = i
		}
	}
	if within(pkg, "engine/internal") && layers[found].folder == "engine" {
		return -1
	}
	return found
}

// forbidden returns why pkg may not import target, or "".
func forbidden(pkg, target string) string {
	for library, folders := range owners {
		if within(target, library) && !slices.ContainsFunc(folders, func(folder string) bool { return within(pkg, folder) }) {
			return "only " + strings.Join(folders, " and ") + " may"
		}
	}
	if slices.ContainsFunc(unseen[pkg], func(hidden string) bool { return within(target, hidden) }) {
		return "only the loop connects those two"
	}
	from := layerOf(pkg)
	if inside, ok := strings.CutPrefix(target, module+"/"); ok {
		switch to := layerOf(inside); {
		case to < from:
			return "imports point down"
		case layers[to].cgo && !layers[from].cgo:
			return "it must build without cgo"
		}
	} else if host, _, _ := strings.Cut(target, "/"); within(pkg, "timing") && strings.Contains(host, ".") {
		if within(pkg, "timing/trace") && within(target, "golang.org/x/text") {
			return ""
		}
		return "it may use only the standard library"
	}
	return ""
}

func TestImportsPointDown(t *testing.T) {
	for _, name := range files(t, ".go") {
		if layerOf(name) < 0 {
			t.Errorf("%s is in none of the layers", name)
			continue
		}
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, read(t, name), parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range file.Imports {
			if why := forbidden(path.Dir(name), strings.Trim(spec.Path.Value, `"`)); why != "" {
				t.Errorf("%s imports %s: %s", name, spec.Path.Value, why)
			}
		}
	}
}

func TestTheImportRulesBite(t *testing.T) {
	for _, bad := range [][2]string{
		{"render", module + "/engine"},
		{"engine/internal/schedule", module + "/platform/desktop"},
		{"engine/internal/schedule", module + "/engine/internal/sim"},
		{"engine/internal/sim", module + "/engine/internal/schedule"},
		{"engine/internal/sim", module + "/platform/headless"},
		{"engine/internal/sim", "os"},
		{"engine/internal/runner", module + "/engine/internal/playback"},
		{"engine/internal/runner", module + "/engine"},
		{"engine/internal/score", module + "/engine/internal/runner"},
		{"engine", module + "/engine/rollback"},
		{"cmd/frametrace", module + "/engine/app"},
		{"engine/app", "github.com/go-gl/glfw/v3.3/glfw"},
		{"engine/app", module + "/platform/speaker"},
		{"engine/audio", "github.com/ebitengine/oto/v3"},
		{"timing", "golang.org/x/text"},
		{"timing/trace", "golang.org/x/image"},
	} {
		if forbidden(bad[0], bad[1]) == "" {
			t.Errorf("%s may import %s", bad[0], bad[1])
		}
	}
}

func TestOnlyItsOwnerHoldsTheSimulationOrTheSchedule(t *testing.T) {
	for pattern, owner := range map[string]string{`\bsim\.(Sim\b|New\()`: "engine/internal/runner", `\bschedule\.(Schedule\b|New\()`: "engine"} {
		names, held := regexp.MustCompile(pattern), false
		for _, name := range files(t, ".go") {
			if strings.HasSuffix(name, "_test.go") || !names.MatchString(read(t, name)) {
				continue
			}
			if held = true; path.Dir(name) != owner {
				t.Errorf("%s has %s, which only %s may", name, names.FindString(read(t, name)), owner)
			}
		}
		if !held {
			t.Errorf("no file has %s", pattern)
		}
	}
}

func TestTheModuleHasNoReplace(t *testing.T) {
	if slices.Contains(strings.Fields(read(t, "go.mod")), "replace") {
		t.Error("go install refuses a module that has a replace directive")
	}
}
