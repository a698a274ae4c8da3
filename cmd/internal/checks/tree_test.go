package checks

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

const (
	module = "github.com/isotick/isotick"
	root   = "../../.."
)

// folders are the project's own. Any other may be a game that was begun in a copy of the
// project, and is held to none of these rules.
var folders = []string{".", ".ci", "cmd", "docs", "engine", "platform", "render", "scripts", "shaders", "timing"}

// files returns the project's files that end in suffix, as paths from its root.
func files(t *testing.T, suffix string) []string {
	t.Helper()
	return filesIn(t, os.DirFS(root), suffix)
}

func filesIn(t *testing.T, tree fs.FS, suffix string) (names []string) {
	t.Helper()
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path.Dir(name) == "." && !slices.Contains(folders, name):
			return fs.SkipDir
		case entry.Type().IsRegular() && name != ".git" && strings.HasSuffix(name, suffix):
			names = append(names, name)
		}
		return nil
	})
	if err != nil || len(names) == 0 {
		t.Fatalf("no files end in %q: %v", suffix, err)
	}
	return names
}

func TestAGameInAFolderOfItsOwnIsLeftAlone(t *testing.T) {
	tree := fstest.MapFS{"engine/loop.go": {}, "mygame/main.go": {}, "mygame/engine/car.go": {}}
	if got := filesIn(t, tree, ".go"); !slices.Equal(got, []string{"engine/loop.go"}) {
		t.Errorf("the project's files are %v", got)
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(path.Join(root, name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// run returns a command's standard output.
func run(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSpace(string(out))
}
