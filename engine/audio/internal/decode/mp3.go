package decode

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/bits"

	"github.com/hajimehoshi/go-mp3"
)

const (
	// mp3Width is the size of the stereo 16-bit samples that go-mp3 always gives.
	mp3Width = 4
	// decoderDelay is the number of samples by which every MP3 decoder lags.
	decoderDelay = 529
)

// skipID3 passes over tags at the start of a file, and any zeros that pad them.
func skipID3(r *bufio.Reader) error {
	for tagged := false; ; tagged = true {
		header, _ := r.Peek(10)
		size := 1
		switch {
		case len(header) == 10 && string(header[:3]) == "ID3":
			size = 0
			for _, b := range header[6:] {
				size = size<<7 | int(b&0x7f)
			}
			size += 10
			if hasFooter := header[5]&0x10 != 0; hasFooter {
				size += 10
			}
		case !tagged || len(header) == 0 || header[0] != 0:
			return nil
		}
		if _, err := r.Discard(size); err != nil {
			return fmt.Errorf("the file ends inside its ID3 tag: %w", err)
		}
	}
}

// isMP3Frame reports whether data starts as a frame of MPEG audio layer III does.
func isMP3Frame(data []byte) bool { return data[0] == 0xff && data[1]&0xe6 == 0xe2 }

// gaps returns how many decoded samples come before the sound, and how many
// belong to it, or -1 if the file does not say. An encoder adds some 25 to 50 ms
// at each end, which would make every sound late and put a gap in every loop.
// LAME and ffmpeg note the amounts in the first frame, which is itself silent.
func gaps(frame []byte) (before, length int64) {
	perFrame := int64(576)
	if isMPEG1 := frame[1]&0x18 == 0x18; isMPEG1 {
		perFrame = 1152
	}
	start := frame[:min(len(frame), 42)] // the header and the longest side information
	at := max(bytes.Index(start, []byte("Xing")), bytes.Index(start, []byte("Info")))
	if at < 0 || len(frame) < at+12 {
		return 0, -1
	}
	// Four flags say which fields follow. Each has 4 bytes, but the third has 100.
	tag, flags := frame[at:], frame[at+7]&0xf
	encoder := 8 + 4*bits.OnesCount8(flags) + 96*int(flags>>2&1)
	if flags&1 == 0 || len(tag) < encoder+24 || tag[encoder] == 0 {
		return perFrame, -1
	}
	frames, amounts := int64(binary.BigEndian.Uint32(tag[8:])), binary.BigEndian.Uint32(tag[encoder+20:])
	delay, padding := int64(amounts>>12&0xfff), int64(amounts&0xfff)
	return perFrame + delay + decoderDelay, max(frames*perFrame-delay-max(padding, decoderDelay), -1)
}

type mp3Source struct {
	file    *bufio.Reader
	decoder *mp3.Decoder
	left    int64 // samples
	counted bool  // the file says how many it has
	data    [512 * mp3Width]byte
	err     error
}

// guard runs the decoder, which panics on some damaged files.
func guard(decode func() error) (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("%v", problem)
		}
	}()
	return decode()
}

func decodeMP3(r *bufio.Reader) (Source, int, error) {
	first, _ := r.Peek(256)
	before, length := gaps(first)
	s := &mp3Source{file: r, left: math.MaxInt64, counted: length >= 0}
	if s.counted {
		s.left = length
	}
	err := guard(func() (err error) {
		if s.decoder, err = mp3.NewDecoder(r); err == nil {
			_, err = io.CopyN(io.Discard, s.decoder, before*mp3Width)
		}
		return err
	})
	if err != nil {
		return nil, 0, mp3Error(err)
	}
	return s, s.decoder.SampleRate(), nil
}

func isEnd(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

func mp3Error(err error) error {
	if isEnd(err) {
		return errors.New("the MP3 file is cut short")
	}
	return fmt.Errorf("the MP3 file cannot be decoded: %w", err)
}

func (s *mp3Source) Stream(samples [][2]float64) (n int, ok bool) {
	for n < len(samples) && s.left > 0 {
		data := s.data[:min(int64(len(samples)-n), s.left, int64(len(s.data)/mp3Width))*mp3Width]
		got := 0
		err := guard(func() (err error) {
			got, err = io.ReadFull(s.decoder, data)
			return err
		})
		for ; got >= mp3Width; got -= mp3Width {
			left, right := int16(binary.LittleEndian.Uint16(data)), int16(binary.LittleEndian.Uint16(data[2:]))
			samples[n] = [2]float64{float64(left) / (1 << 15), float64(right) / (1 << 15)}
			n, s.left, data = n+1, s.left-1, data[mp3Width:]
		}
		if err != nil {
			s.left = 0
			if s.counted || !isEnd(err) {
				s.err = mp3Error(err)
			}
		} else if s.left == 0 {
			s.err = s.checkEnd()
		}
	}
	return n, n > 0
}

// checkEnd is called after the last sample that the file counts. What follows must
// be no more than an encoder's padding, or else sound would be lost without a word.
func (s *mp3Source) checkEnd() error {
	const mostPadding = 1 << 12 // The tag has 12 bits for it.
	rest, _ := s.file.Peek(s.file.Size())
	anotherHeader := bytes.Contains(rest, []byte("Xing\x00\x00\x00")) || bytes.Contains(rest, []byte("Info\x00\x00\x00"))
	err := guard(func() error {
		_, err := io.CopyN(io.Discard, s.decoder, mostPadding*mp3Width)
		return err
	})
	if anotherHeader || err == nil {
		return errors.New("the MP3 file has more sound than its header counts, as when files are joined: encode it again")
	}
	return nil
}

func (s *mp3Source) Err() error { return s.err }
