package savetest

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/isotick/isotick/engine"
	"github.com/isotick/isotick/engine/enginetest"
	"github.com/isotick/isotick/engine/internal/savefile"
	"github.com/isotick/isotick/platform/headless"
	"github.com/isotick/isotick/timing"
)

var (
	update = flag.Bool("update", false, "write the fixture of a new version of the format")
	games  = flag.Int("games", 60, "how many made-up games have their types changed")
)

func TestLoadingAnySaveAndRunningOnGivesTheUnbrokenRun(t *testing.T) {
	const steps, every = 100, 9
	for seed := range uint64(6) {
		c := engine.Config{Seed: seed, SaveFolder: t.TempDir(), StepRate: timing.Hz([]int{60, 144, 30}[seed%3])}
		unbroken := start(t, c, &cave{})
		var hashes []uint64
		var speeds []timing.Speed
		for i := range steps {
			if i%every == int(seed) {
				unbroken.ask("save", strconv.Itoa(i))
			}
			hashes, speeds = append(hashes, unbroken.play(seed, i)), append(speeds, unbroken.Loop.Stats().Speed)
		}
		if unbroken.Close(); len(unbroken.warnings) > 0 {
			t.Fatal(unbroken.warnings)
		}
		// One run loads each save in turn, in the middle of its own game, and a new
		// one loads each from its title.
		c.Seed = 99
		veteran := start(t, c, &cave{})
		for from := int(seed); from < steps; from += every {
			for _, r := range []*run{veteran, start(t, c, &sign{})} {
				r.ask("load", strconv.Itoa(from))
				r.Run(1)
				for i := from + 1; i < min(from+30, steps); i++ {
					if hash := r.play(seed, i); hash != hashes[i] || i > from+1 && r.Loop.Stats().Speed != speeds[i] {
						t.Fatalf("seed %d: loaded at step %d, step %d differs: %v", seed, from, i, r.clerk.err)
					}
				}
			}
		}
	}
}

// saved plays a while, saves, and returns the file.
func saved(t testing.TB, c engine.Config) []byte {
	c.SaveFolder, c.Seed = t.TempDir(), 4
	r := start(t, c, &cave{})
	for i := range 50 {
		r.play(4, i)
	}
	r.ask("save and quit", "slot")
	r.Run(1)
	file, err := os.ReadFile(filepath.Join(c.SaveFolder, "slot.save"))
	if err != nil {
		t.Fatal(err, r.warnings)
	}
	return file
}

// folderWith returns a folder in which a file is the save "slot".
func folderWith(t testing.TB, file []byte) string {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "slot.save"), file, 0o666); err != nil {
		t.Fatal(err)
	}
	return folder
}

var caveGame = savefile.Game{Name: "cave", StepRate: timing.Hz(60)}

func seal(payload []byte) []byte { return savefile.Seal(caveGame, savefile.Save{Payload: payload}) }

func TestTheFixtureOfVersion1Loads(t *testing.T) {
	if *update {
		if err := os.WriteFile("testdata/version"+strconv.Itoa(savefile.Version)+".save", saved(t, engine.Config{}), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	r := start(t, engine.Config{SaveFolder: "testdata"}, &sign{})
	if err := r.do(t, "load", "version1"); err != nil {
		t.Fatal(err)
	}
	if r.diary.entries != 52 || r.diary.sum != 52*53/2 || r.diary.checkpoint == nil {
		t.Errorf("the diary is %+v", r.diary)
	}
	if r.Run(40); r.Loop.Hash() != 0xf9855a886eecd0fc {
		t.Errorf("the hash is %#x", r.Loop.Hash())
	}
}

func TestABadSaveIsNamedAndChangesNothing(t *testing.T) {
	good := saved(t, engine.Config{})
	changed := func(at int, to byte) []byte { return slices.Replace(slices.Clone(good), at, at+1, to) }
	save, err := savefile.Open(caveGame, good)
	payload := save.Payload
	if err != nil {
		t.Fatal(err)
	}
	renamed := func(from, to string) []byte {
		return seal(bytes.ReplaceAll(payload, []byte(from), []byte(to)))
	}
	for want, file := range map[string][]byte{
		"it is empty":                             {},
		"it is cut short":                         good[:20],
		"bytes, and should have":                  good[:len(good)-1],
		"its checksum is wrong":                   changed(len(good)/2, good[len(good)/2]^1),
		"saved as text":                           bytes.ReplaceAll(good, []byte("\r\n"), []byte("\n")),
		"it is not a save game":                   []byte("{}"),
		"version 3, from a newer game":            changed(12, 3),
		"larger than the limit of 16":             make([]byte, 17<<20),
		`a save of the game "other"`:              saved(t, engine.Config{Name: "other"}),
		"its timers count steps at 30":            saved(t, engine.Config{StepRate: timing.Hz(30)}),
		"its content is malformed":                seal(payload[:len(payload)-1]),
		`has to return one named "lump" for each`: renamed("lamp", "lump"),
		"the save has a corn in it":               renamed("coin", "corn"),
	} {
		var stops int
		c := engine.Config{SaveFolder: folderWith(t, file)}
		r, undisturbed := start(t, c, &cave{stopping: &stops}), start(t, c, &cave{})
		if err := r.do(t, "load", "slot"); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), `"slot"`) {
			t.Errorf("got %v; want %s", err, want)
		}
		undisturbed.Run(2)
		for i := range 10 {
			if r.play(1, i) != undisturbed.play(1, i) || stops != 0 {
				t.Fatalf("%s: the game has changed", want)
			}
		}
	}
}

func TestCheckSaveLoadsNothing(t *testing.T) {
	r := start(t, engine.Config{SaveFolder: folderWith(t, saved(t, engine.Config{}))}, &sign{})
	if err := r.do(t, "check", "slot"); err != nil || r.diary.entries != 2 {
		t.Errorf("got %v, and the diary is %+v", err, r.diary)
	}
	for _, what := range []string{"check", "load"} {
		if err := r.do(t, what, "missing"); !errors.Is(err, engine.ErrNoSave) {
			t.Errorf("%s: got %v", what, err)
		}
	}
}

// A faulty system's state cannot be saved once it has been given a function.
type faulty struct{ act func() }

func (f *faulty) State(s *engine.State) { s.Keep("act", &f.act) }

func TestAFailedSaveIsToldAndLeavesTheOldFile(t *testing.T) {
	old := saved(t, engine.Config{})
	folder, system := folderWith(t, old), &faulty{}
	if err := os.Mkdir(filepath.Join(folder, "folder.save"), 0o777); err != nil {
		t.Fatal(err)
	}
	r := start(t, engine.Config{SaveFolder: folder}, system)
	fails := func(name, want string) {
		t.Helper()
		r.warnings = nil
		if err := r.do(t, "save", name); err == nil || !strings.Contains(err.Error(), want) || len(r.warnings) != 1 {
			t.Errorf("%q: got %v, with the warnings %v; want %s", name, err, r.warnings, want)
		}
	}
	fails("folder", "rename")
	fails("../slot", "with no folder")
	fails("", "its name must be")
	system.act = func() {}
	fails("slot", `system "faulty": state field act`)
	now, err := os.ReadFile(filepath.Join(folder, "slot.save"))
	if files, _ := os.ReadDir(folder); err != nil || !bytes.Equal(now, old) || len(files) != 2 {
		t.Errorf("the old save has changed, or a file is left over: %v, %v", err, files)
	}
}

func TestSavesGoInTheUsersFolderByDefault(t *testing.T) {
	for _, variable := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(variable, t.TempDir())
	}
	r := &run{}
	c := r.configure(engine.Config{Name: "Up/Down"})
	window, err := headless.New(headless.Config{})
	if err != nil {
		t.Fatal(err)
	}
	loop, err := engine.New(window, nil, c, &sign{})
	if err != nil {
		t.Fatal(err)
	}
	r.ask("save and quit", "slot")
	loop.Advance(1)
	closeErr := loop.Close()
	home, err := os.UserConfigDir()
	if _, statErr := os.Stat(filepath.Join(home, "Up_Down", "slot.save")); errors.Join(closeErr, err, statErr) != nil {
		t.Error(closeErr, err, statErr)
	}
}

func TestAReplayNeedsNoFileAndWritesNone(t *testing.T) {
	var recording bytes.Buffer
	r := start(t, engine.Config{Record: &recording, SaveFolder: folderWith(t, saved(t, engine.Config{}))}, &sign{})
	for i, job := range [][2]string{{"load", "missing"}, {"load", "slot"}, {"save", "second"}, {"load", "second"}} {
		if err := r.do(t, job[0], job[1]); (err != nil) != (i == 0) {
			t.Fatalf("%s: %v", job, err)
		}
		for step := range 10 {
			r.play(uint64(i), step)
		}
	}
	want := r.Loop.Hash()
	r.Close()

	c := new(run).configure(engine.Config{SaveFolder: t.TempDir()})
	got := enginetest.Replay(t, &recording, c, &sign{})
	if files, _ := os.ReadDir(c.SaveFolder); got != want || len(files) > 0 {
		t.Errorf("the replay ends in %x, not %x, and wrote %v", got, want, files)
	}
}

func TestGlobalSystemsMayComeAndGo(t *testing.T) {
	gained := &lamp{oil: 1000}
	file := saved(t, engine.Config{Global: []engine.System{&sign{}}})
	r := start(t, engine.Config{SaveFolder: folderWith(t, file), Global: []engine.System{&renamed{gained}}}, &sign{})
	r.clerk.newSystems = func(t *engine.Tick, names []string) []engine.System {
		return slices.DeleteFunc(newSystems(t, names), func(s engine.System) bool { _, ok := s.(*sign); return ok })
	}
	if err := r.do(t, "load", "slot"); err != nil {
		t.Fatal(err)
	}
	before := gained.oil
	if r.Run(3); before < 1000 || gained.oil != before+3 {
		t.Errorf("the new global system has gone from %d to %d", before, gained.oil)
	}
}

type renamed struct{ *lamp }
