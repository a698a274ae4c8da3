package savefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"syscall"
	"time"
)

// replace puts a file at a path, and makes its folder if need be. Whatever goes wrong, and
// whenever the power fails, the path has the old content or the new. If keepOld is not nil, it
// is called once the new content is safe on the disk.
func replace(path string, content []byte, keepOld func() error) error {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	removeLeftovers(path)
	f, err := os.CreateTemp(folder, filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	_, err = f.Write(content)
	if err = errors.Join(err, f.Sync(), f.Close()); err == nil && keepOld != nil {
		err = keepOld()
	}
	if err == nil {
		err = patiently(func() error { return os.Rename(f.Name(), path) })
	}
	if err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	// The rename lasts only once the folder is on the disk. Not every system can be asked for that.
	if dir, err := os.Open(folder); err == nil {
		_, _ = dir.Sync(), dir.Close()
	}
	return nil
}

// patiently tries again for a while if Windows refuses, as it does while a virus
// scanner has a file open.
func patiently(try func() error) error { return patientlyOn(runtime.GOOS, try) }

func patientlyOn(system string, try func() error) error {
	const patience, sharingViolation = 2 * time.Second, syscall.Errno(32)
	for began := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		err := try()
		held := system == "windows" && (errors.Is(err, fs.ErrPermission) || errors.Is(err, sharingViolation))
		if !held || time.Since(began) >= patience {
			return err
		}
	}
}

// removeLeftovers removes the unfinished files of processes that were killed while
// they saved to a path. A new one may belong to another copy of the game.
func removeLeftovers(path string) {
	unfinished := regexp.MustCompile(`^` + regexp.QuoteMeta(filepath.Base(path)) + `\.\d+\.tmp$`)
	entries, _ := os.ReadDir(filepath.Dir(path)) // The save does not depend on any of this.
	for _, entry := range entries {
		if !unfinished.MatchString(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
}
