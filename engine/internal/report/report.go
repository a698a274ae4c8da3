// Package report reads and writes crash reports. A report is a ZIP file, so that a
// player can see what is in it before sending it. The package also prints warnings.
package report

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"
)

// The files in a report. frametrace knows the last by its name.
const (
	textName      = "report.txt"
	recordingName = "input.replay"
	traceName     = "frames.csv"
)

// MaxInput is how many bytes of input a run keeps. A report's recording can be longer
// by one step, which may hold a loaded save.
const (
	MaxInput     = 64 << 20
	maxRecording = 4 * MaxInput
)

// Write makes a new report in a folder, and returns its path. It is given the functions
// that write the report's three files.
func Write(folder string, text, recording, trace func(io.Writer) error) (path string, err error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	now := time.Now()
	file, err := os.CreateTemp(folder, now.Format("report-2006-01-02-150405")+"-*.zip")
	if err != nil {
		return "", err
	}
	archive := zip.NewWriter(file)
	add := func(name string, write func(io.Writer) error) error {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: now})
		if err != nil {
			return err
		}
		return write(w)
	}
	err = errors.Join(add(textName, text), add(recordingName, recording), add(traceName, trace), archive.Close(), file.Close())
	if err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

// Written is the warning that tells the player where a crash report is.
type Written struct{ Path string }

func (w *Written) Error() string { return "a crash report has been saved as " + w.Path }

// OrPrint returns warn, or if that is nil, a function that prints a warning on standard error.
func OrPrint(warn func(error)) func(error) {
	if warn != nil {
		return warn
	}
	return func(err error) { fmt.Fprintln(os.Stderr, "warning:", err) }
}

// RecordingIn returns the recording in a report. Any other file, it returns as it is.
func RecordingIn(file io.Reader) (io.Reader, error) {
	whole, ok := file.(seekableFile)
	var start [4]byte
	if ok {
		_, _ = whole.ReadAt(start[:], 0) // What cannot be read is no report.
	}
	if string(start[:]) != "PK\x03\x04" {
		return file, nil
	}
	recording, err := unpack(whole)
	if err != nil {
		return nil, fmt.Errorf("it is a ZIP file, and no whole crash report: %w", err)
	}
	return bytes.NewReader(recording), nil
}

func unpack(file seekableFile) ([]byte, error) {
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, err
	}
	if info, err := fs.Stat(archive, recordingName); err == nil && uint64(info.Size()) > maxRecording {
		return nil, fmt.Errorf("its recording has more than %d MiB", maxRecording>>20)
	}
	return fs.ReadFile(archive, recordingName)
}

type seekableFile interface {
	io.ReaderAt
	io.Seeker
}
