package decode

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/isotick/isotick/engine/internal/mix"
)

// tone is what every file here holds: 440 Hz, and if there is a right channel,
// 660 Hz in it. The MP3s in testdata are half a second of it, encoded by LAME 3.100.
// ffmpeg 5.1 made the FLAC and Opus files. The stereo ones have tags that name a loop from 0.1 s to 0.4 s.
func tone(channel int, seconds float64) float64 {
	return math.Sin(2*math.Pi*float64(440+220*channel)*seconds) / 2
}

// worstError compares samples with the tone, but for a margin at each end.
func worstError(samples []mix.Sample, channels, margin int) (worst float64) {
	for i := margin; i < len(samples)-margin; i++ {
		for c, value := range samples[i] {
			worst = max(worst, math.Abs(float64(value)-tone(c%channels, float64(i)/mix.Rate)))
		}
	}
	return worst
}

type wavFile struct {
	rate, channels, bits int
	float, extensible    bool
	tenths               int                                        // of a second
	value                func(channel int, seconds float64) float64 // tone, if it is nil
	last                 []byte                                     // a chunk to end with
}

func pack(values ...any) (data []byte) {
	for _, v := range values {
		data, _ = binary.Append(data, binary.LittleEndian, v)
	}
	return data
}

func chunk(name string, body []byte) []byte {
	return pack([]byte(name), uint32(len(body)), body, make([]byte, len(body)%2))
}

func (w wavFile) bytes() []byte {
	var data []byte
	if w.value == nil {
		w.value = tone
	}
	for i := range w.rate * w.tenths / 10 {
		for c := range w.channels {
			switch x := w.value(c, float64(i)/float64(w.rate)); {
			case w.float && w.bits == 32:
				data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(x)))
			case w.float:
				data = binary.LittleEndian.AppendUint64(data, math.Float64bits(x))
			case w.bits == 8:
				data = append(data, byte(math.Round(128+128*x)))
			default:
				data = binary.LittleEndian.AppendUint64(data, uint64(int64(math.Ldexp(x, w.bits-1))))[:len(data)+w.bits/8]
			}
		}
	}
	encoding, width := uint16(wavInteger), w.channels*w.bits/8
	if w.float {
		encoding = wavFloat
	}
	fields := pack(uint16(w.channels), uint32(w.rate), uint32(w.rate*width), uint16(width), uint16(w.bits))
	format := pack(encoding, fields)
	if w.extensible {
		format = pack(uint16(wavExtensible), fields, uint16(22), uint16(w.bits), usualMasks[w.channels], encoding, []byte("\x00\x00\x00\x00\x10\x00\x80\x00\x00\xaa\x00\x38\x9b\x71"))
	}
	// Editors put chunks of their own before and after the samples, some of odd size.
	return chunk("RIFF", slices.Concat([]byte("WAVE"), chunk("JUNK", make([]byte, 27)), chunk("fmt ", format), chunk("data", data), chunk("LIST", []byte("INFOloud")), w.last))
}

func opener(data []byte) Opener { return File(fstest.MapFS{"a": {Data: data}}, "a", nil) }

func whole(name string, open Opener) (*mix.Clip, error) {
	return Request{Name: name, Open: open}.Clip()
}

func streamed(name string, open Opener) (*mix.Clip, error) {
	return Request{Name: name, Open: open, Streamed: true}.Clip()
}

func fixture(t testing.TB, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestWAVsAsPeopleExportThem(t *testing.T) {
	encodings := []wavFile{{bits: 8}, {bits: 16}, {bits: 24}, {bits: 32}, {bits: 32, float: true}, {bits: 64, float: true}}
	for i, rate := range []int{8000, 16000, 22050, 44100, 48000, 96000, 192000} {
		for _, w := range encodings {
			for w.channels = 1; w.channels <= 2; w.channels++ {
				w.rate, w.tenths, w.extensible = rate, 1, (i+w.channels)%2 == 0
				clip, err := whole("a", opener(w.bytes()))
				if err != nil {
					t.Fatalf("%+v: %v", w, err)
				}
				if worst := worstError(clip.Samples, w.channels, 250); len(clip.Samples) != 4800 || worst > math.Ldexp(1, 1-w.bits)+1e-4 {
					t.Errorf("%+v: %d samples, off by up to %g", w, len(clip.Samples), worst)
				}
			}
		}
	}
}

func TestAWAVWrittenToAPipeHasNoLength(t *testing.T) {
	data := wavFile{rate: 48000, channels: 1, bits: 16, tenths: 1}.bytes()
	data = data[:bytes.Index(data, []byte("LIST"))]
	copy(data[4:], "\xff\xff\xff\xff")
	copy(data[bytes.Index(data, []byte("data"))+4:], "\xff\xff\xff\xff")
	if clip, err := whole("a", opener(data)); err != nil || len(clip.Samples) != 4800 {
		t.Fatal(err)
	}
}

func TestMP3sStartAndEndOnTheirOwnSamples(t *testing.T) {
	for name, channels := range map[string]int{"stereo-44100.mp3": 2, "mono-22050-vbr.mp3": 1, "mono-22050.mp3": 1, "stereo-11025.mp3": 2} {
		clip, err := whole(name, opener(fixture(t, name)))
		if err != nil {
			t.Fatal(err)
		}
		// Half a second is half a sample more than a whole number at 11.025 kHz.
		// The codec alone is off by 0.03, and a shift of two samples adds 0.06.
		if worst := worstError(clip.Samples, channels, 1500); len(clip.Samples)/3 != 24000/3 || worst > 0.05 {
			t.Errorf("%s: %d samples, off by up to %g", name, len(clip.Samples), worst)
		}
	}
	clip, err := whole("a", opener(fixture(t, "mono-22050-untagged.mp3")))
	if err != nil {
		t.Fatal(err)
	}
	// This one does not give its gaps, so it starts 1,105 of its own samples late.
	for i := 5000; i < 24000; i++ {
		if got, want := clip.Samples[i][0], tone(0, float64(i)/mix.Rate-1105.0/22050); math.Abs(float64(got)-want) > 0.05 {
			t.Fatalf("in an MP3 that does not give its gaps, sample %d is %g, not %g", i, got, want)
		}
	}
}

func TestFLACAndOpusWithTheLoopsInTheirTags(t *testing.T) {
	for name, tolerance := range map[string]float64{"stereo-22050.flac": 2e-4, "stereo.opus": 0.05} {
		clip, err := whole(name, opener(fixture(t, name)))
		if err != nil {
			t.Fatal(err)
		}
		if worst := worstError(clip.Samples, 2, 1500); len(clip.Samples) != 24000 || worst > tolerance {
			t.Errorf("%s: %d samples, off by up to %g", name, len(clip.Samples), worst)
		}
		d, _ := opener(fixture(t, name))()
		if rate := int64(d.rate); d.loop != (Loop{rate / 10, rate * 4 / 10}) {
			t.Errorf("%s: the loop is %v", name, d.loop)
		}
	}
}

func TestFLACWritesNothingToTheLog(t *testing.T) {
	var logged bytes.Buffer
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)
	for _, name := range []string{"mono-24000.flac", "mono-176400.flac"} {
		data := fixture(t, name)
		clip, err := whole(name, opener(data))
		if err != nil {
			t.Fatal(err)
		}
		if worst := worstError(clip.Samples, 1, 250); len(clip.Samples) != 2400 || worst > 2e-4 || logged.Len() > 0 {
			t.Errorf("%s: %d samples, off by up to %g, and the log has %q", name, len(clip.Samples), worst, &logged)
		}
		if _, err := whole(name, opener(data[:len(data)-1])); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("%s, less its last byte: %v", name, err)
		}
	}
}

func TestMP3sAsTaggersAndCuttersLeaveThem(t *testing.T) {
	for _, name := range []string{"mono-22050.mp3", "stereo-11025.mp3"} {
		data := fixture(t, name)
		want, _ := ownSamples(t, opener(data))
		for edit, edited := range map[string][]byte{
			"cover art":      edits["cover art"](data),
			"APE":            edits["APE"](data),
			"a picture last": slices.Concat(data, apeTag("Cover Art (Front)", noise(50_000))),
			"zeros first":    slices.Concat(id3v2(nil), make([]byte, 700), data),
			"junk first":     slices.Concat(noise(3000), data),
		} {
			if got, _ := ownSamples(t, opener(edited)); !slices.Equal(got, want) {
				t.Errorf("%s, with %s: %d samples that differ from the %d without", name, edit, len(got), len(want))
			}
		}
		if got, _ := ownSamples(t, opener(slices.Concat(data, id3v1(), id3v2(nil), data))); len(got) < 2*len(want) || !slices.Equal(got[:len(want)], want) {
			t.Errorf("%s, twice over, has %d samples", name, len(got))
		}
		// Wherever it is cut, it is the tone or silence, and never louder.
		for cut := 1; cut < len(data)/3; cut += 1000 / tries(27) {
			got, _ := ownSamples(t, opener(data[cut:len(data)-cut]))
			if peak := slices.MaxFunc(got, func(a, b mix.Sample) int { return cmp.Compare(a[0], b[0]) })[0]; peak < 0.4 || peak > 0.7 {
				t.Errorf("%s, less %d bytes at each end, has a peak of %g", name, cut, peak)
			}
		}
	}
}

// At 22.05 kHz and 160 kbit/s, the library has a byte too little room for a padded frame of short blocks.
func TestFullMP3FramesPlayWholeOrAreRefused(t *testing.T) {
	full := func(blockType int) []byte {
		frame := append(mp3Frame{0xff, 0xf3, 0xe2, 0}, make([]byte, 519)...)
		_, payload := frame.parts()
		for _, record := range frame.records() {
			frame.setField(record, lengthBits, 4*len(payload))
			frame.setField(record+38, 3, blockType)
		}
		return frame
	}
	long, short := full(0), full(0b110)
	if got, _ := ownSamples(t, opener(bytes.Repeat(slices.Concat(long, bytes.Repeat(short, 100)), 4))); len(got) != 404*576 {
		t.Errorf("404 frames have %d samples", len(got))
	}
	if _, err := whole("a", opener(bytes.Repeat(short, 300))); err == nil || !strings.Contains(err.Error(), "bit rate is too high") {
		t.Errorf("300 full frames of short blocks: %v", err)
	}
}

// A zipped file can only be read from start to end.
func TestAFileThatCannotSeek(t *testing.T) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	if err := errors.Join(w.AddFS(os.DirFS("testdata")), w.Close()); err != nil {
		t.Fatal(err)
	}
	fsys, _ := zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len()))
	got, _ := ownSamples(t, File(fsys, "stereo-22050.flac", nil))
	if want, _ := ownSamples(t, opener(fixture(t, "stereo-22050.flac"))); !slices.Equal(got, want) {
		t.Error("its samples differ")
	}
}

// A FLAC or Opus file has checksums, so damage to it must be noticed, or be of no consequence.
func TestDamagedFiles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, name := range []string{"stereo-22050.flac", "mono-24000.flac", "stereo.opus", "mono-22050.mp3"} {
		want, _ := ownSamples(t, opener(fixture(t, name)))
		for range tries(25) {
			data := fixture(t, name)
			data[100+random.IntN(len(data)-100)] ^= 1 << random.IntN(8)
			if _, err := streamed(name, opener(data[:random.IntN(len(data))])); err != nil && !strings.Contains(err.Error(), name) {
				t.Error(err)
			}
			if _, err := whole(name, opener(data)); err == nil && !strings.HasSuffix(name, ".mp3") {
				if got, _ := ownSamples(t, opener(data)); !slices.Equal(got, want) {
					t.Errorf("%s: damage went unnoticed", name)
				}
			}
		}
	}
}

func TestABadFileIsAnErrorThatNamesIt(t *testing.T) {
	good := wavFile{rate: 48000, channels: 2, bits: 32, float: true, tenths: 1}.bytes()
	format, samples := bytes.Index(good, []byte("fmt "))+8, bytes.Index(good, []byte("data"))+8
	untagged := fixture(t, "mono-22050-untagged.mp3")
	with := func(at int, value any) []byte {
		data := slices.Clone(good)
		copy(data[at:], pack(value))
		return data
	}
	for i, c := range []struct {
		data []byte
		want string
	}{
		{nil, "empty"},
		{[]byte("version https://git-lfs.example.invalid/spec/v1"), `starts with "version http"`},
		{[]byte("OggS and so on and so on"), "an Ogg file"},
		{[]byte("OggS and then \x01vorbis"), "Ogg Vorbis"},
		{fixture(t, "stereo-22050.flac")[:3000], "cut short"},
		{fixture(t, "stereo.opus")[:1000], "cut short"},
		{slices.Insert(untagged, frameStart(untagged, 6), 1, 2, 3), "3 stray bytes"},
		{good[:format+4], "cut short"},
		{good[:len(good)/2], "cut short"},
		{with(16, uint32(0xfffffff0)), "cut short"},
		{with(format-8, []byte("tmf ")), "no format chunk"},
		{with(format, uint16(2)), "compressed"},
		{with(format+2, uint16(6)), "6 channels"},
		{wavFile{rate: 8000, channels: 3, bits: 8, tenths: 1}.bytes(), "3 channels, in a layout"},
		{with(format+4, uint32(0)), "sample rate is 0"},
		{with(format+12, uint16(0)), "take 0 bytes"},
		{with(format+14, uint16(0)), "0-bit"},
		{with(samples-4, uint32(0)), "no samples"},
		{with(samples+80, float32(math.NaN())), "NaN"},
		{fixture(t, "stereo-44100.mp3")[:50], "ID3"},
	} {
		for _, load := range []func(string, Opener) (*mix.Clip, error){whole, streamed} {
			if _, err := load("boom.wav", opener(c.data)); err == nil || !strings.Contains(err.Error(), "boom.wav") || !strings.Contains(err.Error(), c.want) {
				t.Errorf("case %d: got %v, want %q", i, err, c.want)
			}
		}
	}
	if _, err := whole("b.wav", File(fstest.MapFS{}, "b.wav", nil)); !errors.Is(err, fs.ErrNotExist) || strings.Count(err.Error(), "b.wav") != 1 {
		t.Errorf("a missing file: %v", err)
	}
}

func TestAStreamResumesAnywhereAndLoopsWithNoSeam(t *testing.T) {
	for _, rate := range []int{22050, 44100, 48000} {
		clip, err := streamed("a", opener(wavFile{rate: rate, channels: 2, bits: 16, tenths: 6}.bytes()))
		if err != nil || len(clip.Samples) > mix.Rate/3 {
			t.Fatal(err)
		}
		for _, c := range []struct {
			from int64
			loop bool
			want int
		}{{24000, false, 4800}, {96000, false, 0}, {26400, true, 9600}, {100 * 3600 * mix.Rate, true, 9600}} {
			t.Run(fmt.Sprint(rate, c), func(t *testing.T) {
				r := clip.Open(c.from, c.loop)
				// Both tones repeat every 2,400 samples, so each start has the same phase.
				out := make([]mix.Sample, 9600)
				n, err := r.Read(out)
				if worst := worstError(out[:n], 2, 100); n != c.want || worst > 2e-4 || errors.Join(err, r.Close()) != nil {
					t.Errorf("%d samples, off by up to %g: %v", n, worst, err)
				}
			})
		}
	}
}

func FuzzFile(f *testing.F) {
	f.Add(wavFile{rate: 8000, channels: 1, bits: 8, tenths: 1}.bytes())
	f.Add(fixture(f, "mono-22050-untagged.mp3"))
	f.Add(fixture(f, "stereo-44100.mp3")[:1500])
	f.Add(fixture(f, "stereo-22050.flac")[:2000])
	f.Add(fixture(f, "stereo.opus"))
	f.Fuzz(func(t *testing.T, data []byte) {
		clip, err := streamed("a", opener(data))
		if err != nil {
			return
		}
		if len(clip.Samples) == 0 && clip.Open == nil {
			t.Error("an empty clip")
		}
		looped(clip, 20000)
	})
}
