package footage

import (
	"encoding/binary"
	"fmt"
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
	file *os.File
	rate uint32
	size uint32 // of the samples, in bytes
}

func (w *wav) add(samples [][2]float32) error {
	if uint64(w.size)+uint64(len(samples))*sampleBytes > math.MaxUint32-headerBytes {
		return fmt.Errorf("%s has reached the 4 GiB that a WAV can hold: export the rest with -seek", w.file.Name())
	}
	var data []byte
	for _, sample := range samples {
		for _, level := range sample {
			whole := int16(math.Round(float64(max(-1, min(level, 1))) * math.MaxInt16))
			data = binary.LittleEndian.AppendUint16(data, uint16(whole))
		}
	}
	if _, err := w.file.WriteAt(data, headerBytes+int64(w.size)); err != nil {
		return err
	}
	w.size += uint32(len(data))
	_, err := w.file.WriteAt(w.header(), 0)
	return err
}

func (w *wav) header() []byte {
	const formatBytes, pcm, bits = 16, 1, 16
	short, long := binary.LittleEndian.AppendUint16, binary.LittleEndian.AppendUint32
	h := long([]byte("RIFF"), headerBytes-8+w.size)
	h = long(append(h, "WAVEfmt "...), formatBytes)
	h = short(short(h, pcm), channels)
	h = long(long(h, w.rate), w.rate*sampleBytes)
	h = short(short(h, sampleBytes), bits)
	return long(append(h, "data"...), w.size)
}
