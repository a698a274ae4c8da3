package decode

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/gopxl/beep/v2"
)

// The chunks are read here because beep's own WAV reader refuses float and
// 32-bit files, and trusts the sizes in a damaged one.

// The encodings of a WAV's format chunk.
const (
	wavInteger    = 1
	wavFloat      = 3
	wavExtensible = 0xfffe // the real one comes later in the chunk
)

// A program that writes a WAV to a pipe cannot go back to fill in its length,
// and leaves a number from here up.
const unknownLength = 0x7fff0000

var errCutShort = errors.New("the WAV file is cut short")

type wavSource struct {
	r      *bufio.Reader
	format beep.Format
	float  bool
	left   int64 // bytes of samples
	toEnd  bool  // the samples go on to the end of the file
	err    error
}

func decodeWAV(r *bufio.Reader) (Source, int, error) {
	w := &wavSource{r: r}
	for skip := int64(12); ; {
		var chunk struct {
			Name [4]byte
			Size uint32
		}
		_, err := io.CopyN(io.Discard, r, skip)
		if err == nil {
			err = binary.Read(r, binary.LittleEndian, &chunk)
		}
		if err != nil {
			return nil, 0, cutShort(err)
		}
		skip = int64(chunk.Size) + int64(chunk.Size%2)
		switch string(chunk.Name[:]) {
		case "fmt ":
			body, err := r.Peek(int(min(chunk.Size, 26)))
			if err != nil {
				return nil, 0, cutShort(err)
			}
			if err := w.readFormat(body); err != nil {
				return nil, 0, err
			}
		case "data":
			if w.format.NumChannels == 0 {
				return nil, 0, errors.New("the WAV file has no format chunk before its samples")
			}
			w.left, w.toEnd = int64(chunk.Size), chunk.Size >= unknownLength
			return w, int(w.format.SampleRate), nil
		}
	}
}

func cutShort(err error) error {
	if isEnd(err) {
		return errCutShort
	}
	return err
}

func (w *wavSource) readFormat(body []byte) error {
	var f struct {
		Encoding, Channels uint16
		Rate, _            uint32
		Width, Bits        uint16
	}
	if _, err := binary.Decode(body, binary.LittleEndian, &f); err != nil {
		return errors.New("the WAV file's format chunk is too short")
	}
	if f.Encoding == wavExtensible && len(body) == 26 {
		f.Encoding = binary.LittleEndian.Uint16(body[24:])
	}
	w.float = f.Encoding == wavFloat
	w.format = beep.Format{SampleRate: beep.SampleRate(f.Rate), NumChannels: int(f.Channels), Precision: (int(f.Bits) + 7) / 8}
	switch {
	case f.Encoding != wavInteger && !w.float:
		return fmt.Errorf("the WAV file is compressed (format %#x): export it as PCM or float", f.Encoding)
	case f.Channels != 1 && f.Channels != 2:
		return fmt.Errorf("the WAV file has %d channels: export it as mono or stereo", f.Channels)
	case w.float && f.Bits != 32 && f.Bits != 64, !w.float && (f.Bits < 8 || f.Bits > 32):
		return fmt.Errorf("the WAV file has %d-bit samples: want integers of 8 to 32 bits, or floats of 32 or 64", f.Bits)
	case int(f.Width) != w.format.Width():
		return fmt.Errorf("the WAV file says that %d channels of %d bits take %d bytes", f.Channels, f.Bits, f.Width)
	}
	return nil
}

func (w *wavSource) Stream(samples [][2]float64) (n int, ok bool) {
	width := w.format.Width()
	for ; n < len(samples) && w.left >= int64(width); n++ {
		data, err := w.r.Peek(width)
		if err != nil {
			if !w.toEnd || !errors.Is(err, io.EOF) {
				w.err = cutShort(err)
			}
			break
		}
		samples[n] = w.sample(data)
		_, _ = w.r.Discard(width) // What has been peeked at can be discarded.
		w.left -= int64(width)
	}
	return n, n > 0
}

func (w *wavSource) sample(data []byte) (s [2]float64) {
	right := data[len(data)-w.format.Precision:] // In a mono file, this is the left too.
	switch {
	case w.float && w.format.Precision == 4:
		s[0] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
		s[1] = float64(math.Float32frombits(binary.LittleEndian.Uint32(right)))
	case w.float:
		s[0] = math.Float64frombits(binary.LittleEndian.Uint64(data))
		s[1] = math.Float64frombits(binary.LittleEndian.Uint64(right))
	case w.format.Precision == 1:
		s, _ = w.format.DecodeUnsigned(data)
	default:
		s, _ = w.format.DecodeSigned(data)
	}
	return s
}

func (w *wavSource) Err() error { return w.err }
