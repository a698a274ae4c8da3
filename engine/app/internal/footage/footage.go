// Package footage writes video as a folder of numbered PNGs and one WAV, which
// any encoder can read.
package footage

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
)

// The names of the files. Frames are numbered from 0.
const (
	frameName, anyFrame = "frame-%06d.png", "frame-*.png"
	soundName           = "sound.wav"
)

// A Writer fills one folder. It never overwrites a file.
type Writer struct {
	dir     string
	madeDir bool
	sound   *wav
	frames  int
	// Compressing a picture takes longer than drawing it, so several are saved at
	// once. These give the outcomes of those that are not known yet, oldest first.
	saving []chan error
}

// Create makes the folder if it is not there, for stereo sound with the given
// number of samples in a second. It refuses one that already holds footage.
func Create(dir string, sampleRate int) (*Writer, error) {
	entries, err := os.ReadDir(dir)
	w := &Writer{dir: dir, madeDir: errors.Is(err, fs.ErrNotExist)}
	if w.madeDir {
		err = os.MkdirAll(dir, 0o777)
	}
	for _, entry := range entries {
		if isFrame, _ := path.Match(anyFrame, entry.Name()); isFrame || entry.Name() == soundName {
			return nil, fmt.Errorf("%s exists, and an export never overwrites a file: choose another folder", filepath.Join(dir, entry.Name()))
		}
	}
	var file *os.File
	if err == nil {
		file, err = w.create(soundName)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot export: %w: name a folder that can be made, or written to", err)
	}
	w.sound = &wav{file: file, rate: uint32(sampleRate)}
	return w, nil
}

func (w *Writer) create(name string) (*os.File, error) {
	return os.OpenFile(filepath.Join(w.dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// Frames returns how many frames were added.
func (w *Writer) Frames() int { return w.frames }

// Add writes a frame, and the sound that plays while it is shown. It keeps the
// picture, so an error in saving that may come from a later call.
func (w *Writer) Add(picture image.Image, samples [][2]float32) error {
	if err := w.wait(runtime.GOMAXPROCS(0) - 1); err != nil {
		return err
	}
	if err := w.sound.add(samples); err != nil {
		return incomplete(err)
	}
	name, outcome := fmt.Sprintf(frameName, w.frames), make(chan error, 1)
	go func() { outcome <- w.save(name, picture) }()
	w.saving = append(w.saving, outcome)
	w.frames++
	return nil
}

func (w *Writer) save(name string, picture image.Image) error {
	file, err := w.create(name)
	if err != nil {
		return err
	}
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	return errors.Join(encoder.Encode(file, picture), file.Close())
}

// wait returns when at most the given number of pictures are still being saved.
func (w *Writer) wait(most int) (first error) {
	for ; len(w.saving) > most; w.saving = w.saving[1:] {
		first = cmp.Or(first, <-w.saving[0])
	}
	return incomplete(first)
}

// Flush waits until all the pictures have been saved.
func (w *Writer) Flush() error { return w.wait(0) }

// Close completes the files. If there was no frame, it leaves nothing behind.
func (w *Writer) Close() error {
	err := errors.Join(w.Flush(), incomplete(w.sound.file.Close()))
	if w.frames == 0 {
		err = errors.Join(err, os.Remove(w.sound.file.Name()))
		if w.madeDir {
			_ = os.Remove(w.dir) // This fails, rightly, if it holds another output of the run.
		}
	}
	return err
}

func incomplete(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the export is incomplete: %w", err)
}
