package footage

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"os"
)

const (
	channels    = 2
	sampleBytes = 2 * channels
	headerBytes = 44
)

// wav is a file of 16-bit stereo sound. Its header is written again after each
// addition, so the file plays even if the process is killed.
type wav struct {
	file   *os.File
	rate   uint32
	size   uint32 // of the samples, in bytes
	buffer []byte
}

// wavHeader is the start of the file, field for field.
type wavHeader struct {
	Riff               [4]byte
	RestSize           uint32
	Wave, Fmt          [4]byte
	FmtSize            uint32
	Encoding, Channels uint16
	Rate, ByteRate     uint32
	SampleBytes, Bits  uint16
	Data               [4]byte
	DataSize           uint32
}

func (w *wav) add(samples [][2]float32) error {
	if uint64(w.size)+uint64(len(samples))*sampleBytes > math.MaxUint32-headerBytes {
		return fmt.Errorf("%s has reached the 4 GiB that a WAV can hold: export the rest with -seek", w.file.Name())
	}
	w.buffer = w.buffer[:0]
	for _, sample := range samples {
		for _, level := range sample {
			whole := int16(math.Round(float64(max(-1, min(level, 1))) * math.MaxInt16))
			w.buffer = binary.LittleEndian.AppendUint16(w.buffer, uint16(whole))
		}
	}
	if _, err := w.file.WriteAt(w.buffer, headerBytes+int64(w.size)); err != nil {
		return err
	}
	w.size += uint32(len(w.buffer))

	const pcm = 1
	return binary.Write(io.NewOffsetWriter(w.file, 0), binary.LittleEndian, wavHeader{
		Riff: [4]byte([]byte("RIFF")), RestSize: headerBytes - 8 + w.size, Wave: [4]byte([]byte("WAVE")),
		Fmt: [4]byte([]byte("fmt ")), FmtSize: 16, Encoding: pcm, Channels: channels,
		Rate: w.rate, ByteRate: w.rate * sampleBytes, SampleBytes: sampleBytes, Bits: 16,
		Data: [4]byte([]byte("data")), DataSize: w.size,
	})
}
