// Package decode turns files and other sources of samples into clips at the
// mixer's rate. Libraries do the decoding proper. This package finds the samples
// in a file, keeps from a library what it would get wrong, and converts rates.
package decode

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/gopxl/beep/v2"

	"github.com/isotick/isotick/engine/internal/mix"
)

// A Decoder gives the samples of a sound once, from its beginning.
type Decoder struct {
	rate int
	loop Loop // the one that the file names, if any
	// read returns the next samples, which are valid until it is called again.
	// After the last ones, or along with them, it returns io.EOF.
	read    func() ([]mix.Sample, error)
	closers []io.Closer

	unread []mix.Sample // what is left of read's last samples
	at     int64        // the number of the first of those
	err    error        // what follows them
}

// An Opener makes a new decoder of the same sound each time that it is called.
type Opener func() (*Decoder, error)

// take returns some of the samples that come before the given one. With the last, it returns io.EOF.
func (d *Decoder) take(before int64) (taken []mix.Sample, err error) {
	defer recoverInto(&err)
	if len(d.unread) == 0 && d.err == nil && d.at < before {
		d.unread, d.err = d.read()
	}
	taken = d.unread[:min(int64(len(d.unread)), before-d.at)]
	d.unread, d.at = d.unread[len(taken):], d.at+int64(len(taken))
	for _, s := range taken {
		// The comparisons are written so that NaN fails them.
		if sane := s[0]*s[0] <= maxLevel*maxLevel && s[1]*s[1] <= maxLevel*maxLevel; !sane {
			return nil, fmt.Errorf("it has the sample %g, where values should be from -1 to 1", s)
		}
	}
	if d.at == before {
		return taken, io.EOF
	} else if len(d.unread) > 0 {
		return taken, nil
	}
	return taken, d.err
}

// skipTo passes over the samples before the given one.
func (d *Decoder) skipTo(sample int64) (err error) {
	for err == nil && d.at < sample {
		_, err = d.take(sample)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// maxLevel is well above what a float file with too hot a mix reaches.
const maxLevel = 1000

// recoverInto turns a panic into an error, since some damaged files make the libraries panic.
func recoverInto(err *error) {
	if problem := recover(); problem != nil {
		*err = fmt.Errorf("its decoder has failed: %v", problem)
	}
}

// Close frees what the decoder reads from.
func (d *Decoder) Close() (err error) {
	for _, c := range d.closers {
		err = errors.Join(err, c.Close())
	}
	return err
}

// FromSource returns a decoder that reads a source, and closes it if it is an [io.Closer].
func FromSource(source beep.Streamer, rate int) *Decoder {
	var given [512][2]float64
	var samples [len(given)]mix.Sample
	d := &Decoder{rate: rate, read: func() ([]mix.Sample, error) {
		n, ok := source.Stream(given[:])
		for i, s := range given[:n] {
			samples[i] = mix.Sample{float32(s[0]), float32(s[1])}
		}
		if ok && n > 0 {
			return samples[:n], nil
		}
		if err := source.Err(); err != nil {
			return samples[:n], err
		}
		return samples[:n], io.EOF
	}}
	if closer, ok := source.(io.Closer); ok {
		d.closers = append(d.closers, closer)
	}
	return d
}

// A Plugin decodes a format that is not built in.
type Plugin func(file io.ReadCloser) (beep.StreamSeekCloser, beep.Format, error)

// File returns the opener of a file. The format is told by the content, whatever
// the name ends in. A file that is refused goes to the plugin, unless that is nil.
func File(fsys fs.FS, name string, plugin Plugin) Opener {
	return func() (*Decoder, error) {
		file, err := fsys.Open(name)
		if err != nil {
			return nil, withoutPath(err)
		}
		d, err := decodeFile(file, plugin)
		if err != nil {
			return nil, errors.Join(withoutPath(err), file.Close())
		}
		d.closers = append(d.closers, file)
		return d, nil
	}
}

// withoutPath drops the file's name from an error, since every message starts with it.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func decodeFile(file fs.File, plugin Plugin) (d *Decoder, err error) {
	defer recoverInto(&err)
	content, ok := file.(io.ReadSeeker)
	if !ok { // as in a zip archive
		data, err := io.ReadAll(file)
		if err != nil {
			return nil, err
		}
		content = bytes.NewReader(data)
	}
	d, refusal := decodeBuiltIn(content)
	if refusal == nil || plugin == nil {
		return d, refusal
	}
	if _, err := content.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	source, format, err := plugin(io.NopCloser(content))
	if err != nil {
		return nil, fmt.Errorf("the Loader's Decoder says: %w; and without it: %w", err, refusal)
	}
	return FromSource(source, int(format.SampleRate)), nil
}

// exportAdvice ends the error for a file that is sound, but not of a kind that is read.
const exportAdvice = "export it as FLAC, Opus or a PCM WAV, as with ffmpeg -i FILE out.flac"

var errVorbis = errors.New(`it is Ogg Vorbis, which is not built in. Export it as Opus, or plug in beep's decoder with these two lines:
	import "github.com/gopxl/beep/v2/vorbis"
	sound, err := audio.Loader{Decoder: vorbis.Decode}.Load(fsys, name)`)

// otherFormats gives the names of formats that are not read, by a mark at or near their start.
var otherFormats = [...]struct{ mark, name string }{
	{"OggS", "an Ogg file that is neither Opus nor Vorbis"}, {"FORM", "AIFF"}, {"RIFX", "a big-endian WAV"}, {"riff", "Wave64"},
	{"RIFF", "a RIFF file other than WAV"}, {"MThd", "MIDI"}, {"ftyp", "MP4 or M4A"}, {"\x1a\x45\xdf\xa3", "WebM or Matroska"},
	{"caff", "CAF"}, {".snd", "Sun AU"}, {"\x30\x26\xb2\x75", "WMA"},
}

func decodeBuiltIn(file io.ReadSeeker) (*Decoder, error) {
	r := bufio.NewReaderSize(file, 1<<15)
	if err := skipID3(r); err != nil {
		return nil, err
	}
	peeked, err := r.Peek(64)
	start := string(peeked)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(start) < 12:
		return nil, errors.New("the file is empty, or too short to hold a sound")
	case (start[:4] == "RIFF" || start[:4] == "RF64" || start[:4] == "BW64") && start[8:12] == "WAVE":
		return decodeWAV(r, file)
	case start[:4] == "fLaC":
		return decodeFLAC(r)
	case start[:4] == "OggS" && bytes.Contains(peeked, []byte("OpusHead")):
		return decodeOpus(r)
	case start[:4] == "OggS" && bytes.Contains(peeked, []byte("\x01vorbis")):
		return nil, errVorbis
	}
	for _, format := range otherFormats {
		if start[:4] == format.mark || start[4:8] == format.mark {
			return nil, fmt.Errorf("it is %s: %s", format.name, exportAdvice)
		}
	}
	// An MP3 has no mark of its own, and may even start in the middle of a frame.
	d, err := decodeMP3(r)
	if errors.Is(err, errNoFrames) {
		err = fmt.Errorf("it is not WAV, MP3 (layer III, at a standard bit rate), FLAC or Ogg: it starts with %q", start[:12])
	}
	return d, err
}

// damaged explains an error that came from reading a file of some format.
func damaged(format string, err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the %s file is cut short", format)
	}
	return fmt.Errorf("the %s file cannot be decoded: %w", format, err)
}
