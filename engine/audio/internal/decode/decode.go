// Package decode turns files and other sources of samples into clips at the
// mixer's rate. MP3 is decoded by go-mp3, and beep decodes WAV's samples and
// converts rates.
package decode

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// A Source gives samples. It is beep's Streamer.
type Source interface {
	Stream(samples [][2]float64) (n int, ok bool)
	Err() error
}

// An Opener starts a source from its beginning, and gives its sample rate. If
// the source is an [io.Closer], it is closed after use.
type Opener func() (source Source, rate int, err error)

// File returns the opener of a WAV or MP3 file. The format is told by the
// content, whatever the name ends in.
func File(fsys fs.FS, name string) Opener {
	return func() (Source, int, error) {
		file, err := fsys.Open(name)
		if err != nil {
			return nil, 0, withoutPath(err)
		}
		source, rate, err := decodeFile(bufio.NewReaderSize(file, 1<<15))
		if err != nil {
			return nil, 0, errors.Join(withoutPath(err), file.Close())
		}
		return struct {
			Source
			io.Closer
		}{source, file}, rate, nil
	}
}

// withoutPath drops the file's name from an error, since every message starts with it.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func decodeFile(r *bufio.Reader) (Source, int, error) {
	if err := skipID3(r); err != nil {
		return nil, 0, err
	}
	start, err := r.Peek(12)
	switch {
	case errors.Is(err, io.EOF):
		return nil, 0, errors.New("the file is empty, or too short to hold a sound")
	case err != nil:
		return nil, 0, err
	case string(start[:4]) == "RIFF" && string(start[8:]) == "WAVE":
		return decodeWAV(r)
	case isMP3Frame(start):
		return decodeMP3(r)
	}
	for mark, format := range map[string]string{"OggS": "Ogg", "fLaC": "FLAC", "FORM": "AIFF", "RF64": "RF64", "RIFX": "big-endian WAV", "MThd": "MIDI"} {
		if bytes.HasPrefix(start, []byte(mark)) {
			return nil, 0, fmt.Errorf("it is %s: export it as WAV or MP3, or bring a decoder as an audio.Source", format)
		}
	}
	return nil, 0, fmt.Errorf("it is neither WAV nor MP3: it starts with %q", start)
}
