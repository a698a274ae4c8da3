package decode

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/zaf/g711"

	"github.com/isotick/isotick/engine/internal/mix"
)

// The chunks are read here because beep's own WAV reader refuses float and
// 32-bit files, and trusts the sizes in a damaged one.

// The encodings of a WAV's format chunk.
const (
	wavInteger    = 1
	wavFloat      = 3
	wavALaw       = 6
	wavMuLaw      = 7
	wavExtensible = 0xfffe // the real one comes later in the chunk
)

// A program that writes a WAV to a pipe cannot go back to fill in its length,
// and leaves a number from here up.
const unknownLength = 0x7fff0000

var little = binary.LittleEndian

// wavChunks are the parts of a WAV file that matter.
type wavChunks struct {
	format     []byte
	loop       Loop
	data, size int64 // where the samples are, in bytes; the size is -1 if they go on to the file's end
}

// findChunks goes through the whole file, since loop points usually follow the samples.
func findChunks(file io.ReadSeeker, at int64) (c wavChunks, err error) {
	longSize := int64(-1) // of the samples, in an RF64 file
	end, err := file.Seek(0, io.SeekEnd)
	for err == nil && at+8 <= end {
		chunk := make([]byte, min(8+60, end-at)) // its header, and as much of its body as is ever needed
		if _, err = file.Seek(at, io.SeekStart); err == nil {
			_, err = io.ReadFull(file, chunk)
		}
		size := int64(little.Uint32(chunk[4:]))
		switch name, body := string(chunk[:4]), chunk[8:min(8+size, int64(len(chunk)))]; {
		case name == "fmt " && c.format == nil:
			c.format = body
		case name == "ds64" && len(body) >= 16 && int64(little.Uint64(body[8:])) > 0:
			longSize = min(int64(little.Uint64(body[8:])), 1<<60)
		case name == "smpl" && len(body) == 60 && little.Uint32(body[28:]) > 0:
			// This is the first of its loops, whose end is the last sample that is played.
			c.loop = Loop{int64(little.Uint32(body[44:])), int64(little.Uint32(body[48:])) + 1}
		case name == "data" && c.data == 0:
			if size >= unknownLength {
				size = longSize
			}
			if c.data, c.size = at+8, size; size < 0 {
				return c, nil
			}
		}
		at += 8 + size + size%2
	}
	if err == nil && c.data == 0 {
		err = damaged("WAV", io.EOF)
	}
	return c, err
}

func decodeWAV(r *bufio.Reader, file io.ReadSeeker) (*Decoder, error) {
	at, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil, err
	}
	chunks, err := findChunks(file, at-int64(r.Buffered())+12)
	if err != nil {
		return nil, err
	}
	format, err := parseWAVFormat(chunks.format)
	if err != nil {
		return nil, err
	}
	if _, err := file.Seek(chunks.data, io.SeekStart); err != nil {
		return nil, err
	}
	data, samples, left := make([]byte, 2048*format.width), make([]mix.Sample, 2048), chunks.size
	if left < 0 {
		left = math.MaxInt64
	}
	return &Decoder{rate: format.rate, loop: chunks.loop, read: func() ([]mix.Sample, error) {
		n, err := io.ReadFull(file, data[:min(int64(len(data)), left)])
		left -= int64(n)
		if left == 0 || chunks.size < 0 && errors.Is(err, io.ErrUnexpectedEOF) {
			err = io.EOF
		} else if err != nil && chunks.size >= 0 {
			err = damaged("WAV", err)
		}
		out, each := samples[:n/format.width], format.width/len(format.speakers)
		format.speakers.mixDown(out, func(i, channel int) float32 { return format.value(data[i*format.width+channel*each:][:each]) })
		return out, err
	}}, nil
}

type wavFormat struct {
	rate     int
	width    int // the bytes of one sample of every channel
	speakers speakers
	value    func(sample []byte) float32
}

func parseWAVFormat(body []byte) (f wavFormat, err error) {
	if len(body) < 16 {
		return f, errors.New("the WAV file has no format chunk, or one that is too short")
	}
	encoding, channels, bits, mask := little.Uint16(body), int(little.Uint16(body[2:])), int(little.Uint16(body[14:])), uint32(0)
	f.rate, f.width = int(little.Uint32(body[4:])), int(little.Uint16(body[12:]))
	if encoding == wavExtensible && len(body) >= 26 {
		mask, encoding = little.Uint32(body[20:]), little.Uint16(body[24:])
	}
	switch {
	case encoding == wavInteger && bits == 8:
		f.value = func(b []byte) float32 { return float32(b[0])/(1<<7) - 1 }
	case encoding == wavInteger && bits > 8 && bits <= 32:
		f.value = signedSample
	case encoding == wavFloat && bits == 32:
		f.value = func(b []byte) float32 { return math.Float32frombits(little.Uint32(b)) }
	case encoding == wavFloat && bits == 64:
		f.value = func(b []byte) float32 { return float32(math.Float64frombits(little.Uint64(b))) }
	case encoding == wavALaw && bits == 8:
		f.value = func(b []byte) float32 { return float32(g711.DecodeAlawFrame(b[0])) / (1 << 15) }
	case encoding == wavMuLaw && bits == 8:
		f.value = func(b []byte) float32 { return float32(g711.DecodeUlawFrame(b[0])) / (1 << 15) }
	case encoding == wavInteger || encoding == wavFloat:
		return f, fmt.Errorf("the WAV file has %d-bit samples: want integers of 8 to 32 bits, or floats of 32 or 64", bits)
	default:
		return f, fmt.Errorf("the WAV file is compressed, with ADPCM or the like (format %#x): %s", encoding, exportAdvice)
	}
	if f.width != channels*((bits+7)/8) {
		return f, fmt.Errorf("the WAV file says that %d channels of %d bits take %d bytes", channels, bits, f.width)
	}
	f.speakers, err = speakersOf(channels, mask)
	return f, err
}

// signedSample reads a little-endian integer of up to four bytes.
func signedSample(bytes []byte) float32 {
	var x uint32
	for _, b := range bytes {
		x = x>>8 | uint32(b)<<24
	}
	return float32(int32(x)) / (1 << 31)
}
