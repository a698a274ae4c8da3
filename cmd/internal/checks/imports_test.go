package checks

import (
	"go/parser"
	"go/token"
	"path"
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
	{"engine", false},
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

// unseen lists, for each half of the loop, what it must never import.
var unseen = map[string][]string{
	"engine/internal/sim": {
		"os", "io", "net", module + "/render", module + "/platform",
		module + "/engine/internal/schedule", module + "/engine/internal/tape", module + "/engine/internal/spool",
	},
	"engine/internal/schedule": {
		module + "/engine/internal/sim", module + "/engine/internal/gate", module + "/engine/internal/tape", module + "/engine/input",
	},
}

func within(name, folder string) bool { return strings.HasPrefix(name+"/", folder+"/") }

// layerOf returns -1 for a package in no layer. The more specific folder is
// always listed first.
func layerOf(pkg string) int {
	for i, layer := range layers {
		if within(pkg, layer.folder) {
			return i
		}
	}
	return -1
}

// forbidden returns why pkg may not import target, or "".
func forbidden(pkg, target string) string {
	for library, folders := range owners {
		if within(target, library) && !slices.ContainsFunc(folders, func(folder string) bool { return within(pkg, folder) }) {
			return "only " + strings.Join(folders, " and ") + " may"
		}
	}
	if slices.ContainsFunc(unseen[pkg], func(hidden string) bool { return within(target, hidden) }) {
		return "the simulation and the schedule meet only in the loop"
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

func TestTheModuleHasNoReplace(t *testing.T) {
	if slices.Contains(strings.Fields(read(t, "go.mod")), "replace") {
		t.Error("go install refuses a module that has a replace directive")
	}
}
