package checks

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gomodule "golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/isotick/isotick/platform/desktop/desktoptest"
)

var outside = flag.Bool("outside", false, "build programs from another module")

const version = "v0.1.0"

func write(t *testing.T, name, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func fileURL(dir string) string { return "file:///" + strings.TrimPrefix(filepath.ToSlash(dir), "/") }

// snapshot copies the project, without what git ignores.
func snapshot(t *testing.T) string {
	dir := t.TempDir()
	for _, name := range files(t, "") {
		data, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		write(t, filepath.Join(dir, name), string(data))
	}
	return dir
}

// fromZip publishes the project in a module proxy on disk.
func fromZip(t *testing.T, proxies string) (env []string) {
	var archive bytes.Buffer
	if err := zip.CreateFromDir(&archive, gomodule.Version{Path: module, Version: version}, snapshot(t)); err != nil {
		t.Fatal(err)
	}
	proxy := t.TempDir()
	for name, content := range map[string]string{
		"list":            version,
		version + ".info": `{"Version":"` + version + `"}`,
		version + ".mod":  read(t, "go.mod"),
		version + ".zip":  archive.String(),
	} {
		write(t, filepath.Join(proxy, module, "@v", name), content)
	}
	return []string{"GOPROXY=" + fileURL(proxy) + "," + proxies, "GOPRIVATE=", "GONOPROXY="}
}

// fromGit publishes the project in a repository on disk.
func fromGit(t *testing.T, proxies string) (env []string) {
	repository := snapshot(t)
	config := filepath.Join(t.TempDir(), "gitconfig")
	write(t, config, "[user]\nname = test\nemail = test@example.invalid\n[url \""+fileURL(repository)+"\"]\ninsteadOf = https://"+module+"\n")
	env = []string{"GIT_CONFIG_GLOBAL=" + config, "GOPROXY=" + proxies, "GONOPROXY=" + module}
	for _, args := range []string{"init -q", "add .", "commit -q -m snapshot", "tag " + version} {
		run(t, repository, env, "git", strings.Fields(args)...)
	}
	return env
}

const timingOnly = `package main

import (
	"fmt"

	"github.com/isotick/isotick/timing"
)

func main() {
	pacer, _ := timing.NewPacer(timing.Config{NoQuantize: true})
	pacer.Frame(0)
	fmt.Println(pacer.Frame(100e6).Steps)
}
`

func TestUseFromAnotherModule(t *testing.T) {
	if !*outside {
		t.Skip("it builds the GL bindings again, so it has a target of its own: make outside")
	}
	desktoptest.Require(t)
	// Other modules come from the usual cache, and only failing that from afar.
	proxies := fileURL(run(t, root, nil, "go", "env", "GOMODCACHE")) + "/cache/download," + run(t, root, nil, "go", "env", "GOPROXY")
	for name, publish := range map[string]func(*testing.T, string) []string{"zip": fromZip, "git": fromGit} {
		t.Run(name, func(t *testing.T) {
			// A cache of its own keeps the made-up version out of the user's, and
			// -trimpath lets what is built from it be reused by the next run.
			bin, elsewhere := t.TempDir(), t.TempDir()
			env := append(publish(t, proxies), "GOMODCACHE="+t.TempDir(), "GOFLAGS=-modcacherw -mod=mod -trimpath", "GOSUMDB=off", "GOWORK=off", "GOBIN="+bin, "ISOTICK_GL_DEBUG=1", "ISOTICK_SOUND=off")
			program := func(name, source string) (dir string) {
				dir = t.TempDir()
				write(t, filepath.Join(dir, "go.mod"), "module "+name+"\n\ngo 1.26.0\n\nrequire "+module+" "+version+"\n")
				write(t, filepath.Join(dir, "main.go"), source)
				return dir
			}

			dir, noCgo := program("clock", timingOnly), append(slices.Clone(env), "CGO_ENABLED=0")
			if steps := run(t, dir, noCgo, "go", "run", "."); steps != "6" {
				t.Errorf("a program on timing alone printed %q", steps)
			}
			modules := strings.Fields(run(t, dir, noCgo, "go", "list", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}", "."))
			if !slices.Equal(modules, []string{module, "clock"}) {
				t.Errorf("a program on timing alone builds the modules %v", modules)
			}

			run(t, program("hello", readmeProgram(t)), env, "go", "install", ".")
			run(t, elsewhere, env, "go", "install", module+"/cmd/platformer@"+version, module+"/cmd/orbit@"+version)
			for _, game := range []string{"hello", "platformer", "orbit"} {
				run(t, elsewhere, env, filepath.Join(bin, game), "-size", "320x180", "-frames", "5", "-screenshot", game+".png")
				if info, err := os.Stat(filepath.Join(elsewhere, game+".png")); err != nil || info.Size() == 0 {
					t.Errorf("%s left no screenshot: %v", game, err)
				}
			}

			var outcomes []string
			for _, flags := range []string{"", "-seek 3s", "-sync-test 8"} {
				args := append(strings.Fields(flags), "-headless", "-replay", "cmd/platformer/internal/game/testdata/version1.replay")
				outcomes = append(outcomes, run(t, root, env, filepath.Join(bin, "platformer"), args...))
			}
			if !strings.Contains(outcomes[0], "replay matched") || len(slices.Compact(outcomes)) != 1 {
				t.Errorf("a plain replay, a seek and the sync test end with %q", outcomes)
			}
		})
	}
}
