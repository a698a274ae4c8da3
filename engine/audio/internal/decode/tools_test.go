package decode

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/isotick/isotick/engine/internal/mix"
)

var withTools = flag.Bool("tools", false, "make files with ffmpeg, lame and sox, and compare their samples with ffmpeg's")

// The least that the sound must be above its difference from ffmpeg's, in decibels.
const lossless, lossy = 60, 35

// A recipe makes a file from a 16-bit WAV.
type recipe struct {
	rate, channels int
	// command has IN and OUT for the two files. OUT is followed by its extension, or by
	// that and > if the command writes to its standard output.
	command string
	// edit, if it has a name, is one of edits.
	edit string
	// refusal is part of the error that the file must give, or empty if it must play.
	refusal string
}

const ffmpeg = "ffmpeg -v error -i IN "

// edits change a file as taggers and cutters do.
var edits = map[string]func(data []byte) []byte{
	"ID3v1":         func(d []byte) []byte { return slices.Concat(d, id3v1()) },
	"cover art":     func(d []byte) []byte { return slices.Concat(id3v2(noise(90_000)), d) },
	"two ID3v2":     func(d []byte) []byte { return slices.Concat(id3v2(make([]byte, 100)), id3v2(make([]byte, 3000)), d) },
	"APE":           func(d []byte) []byte { return slices.Concat(d, apeTag("Title", []byte("a tone")), id3v1()) },
	"joined":        func(d []byte) []byte { return slices.Concat(d, d) },
	"cut frames":    func(d []byte) []byte { return d[frameStart(d, 7):frameStart(d, 19)] },
	"cut its end":   func(d []byte) []byte { return d[:frameStart(d, 17)] },
	"cut anywhere":  func(d []byte) []byte { return d[frameStart(d, 5)+11:] },
	"cut mid-frame": func(d []byte) []byte { return d[:frameStart(d, 17)+40] },
	"cut near end":  func(d []byte) []byte { return d[:frameStart(d, 21)-30] },
}

func recipes() (all []recipe) {
	add := func(rates []int, channels []int, refusal string, commands ...string) {
		for _, rate := range rates {
			for _, n := range channels {
				for _, command := range commands {
					all = append(all, recipe{rate: rate, channels: n, command: command, refusal: refusal})
				}
			}
		}
	}
	both, cd := []int{1, 2}, []int{44100}
	add([]int{11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000}, both, "",
		ffmpeg+"OUT.mp3", ffmpeg+"-q:a 0 OUT.mp3", ffmpeg+"-b:a 320k OUT.mp3", ffmpeg+"-write_xing 0 -b:a 48k OUT.mp3", ffmpeg+"OUT.mp3>",
		"lame --quiet IN OUT.mp3", "lame --quiet -V 2 IN OUT.mp3", "lame --quiet -p --abr 56 --add-id3v2 --tt tone IN OUT.mp3", "sox IN OUT.mp3")
	for _, bitRate := range mpeg2BitRates[1:15] {
		add([]int{22050}, both, "", fmt.Sprintf("lame --quiet --resample 22.05 -b %d IN OUT.mp3", bitRate))
	}
	add(cd, []int{2}, "", "lame --quiet -m s IN OUT.mp3", "lame --quiet -m f IN OUT.mp3", "lame --quiet -m d IN OUT.mp3", "lame --quiet --nores -t IN OUT.mp3")
	for _, edit := range slices.Sorted(maps.Keys(edits)) {
		for _, r := range []recipe{{rate: 44100, channels: 2}, {rate: 22050, channels: 1}, {rate: 12000, channels: 2}} {
			for _, r.command = range []string{"lame --quiet IN OUT.mp3", "lame --quiet -V 4 -t IN OUT.mp3"} {
				r.edit = edit
				all = append(all, r)
			}
		}
	}
	add([]int{22050, 44100}, both, "", ffmpeg+"OUT.mp3 && ffmpeg -v error -ss 0.3 -t 0.5 -i IN -c copy OUT.mp3")
	add([]int{8000}, both, "8 kHz", ffmpeg+"OUT.mp3", "lame --quiet IN OUT.mp3")
	add(cd, both, "standard bit rate", "lame --quiet --freeformat -b 100 IN OUT.mp3")
	add(cd, both, "layer III", ffmpeg+"OUT.mp2")

	wide := []int{8000, 11025, 22050, 24000, 32000, 44100, 48000, 96000, 176400, 192000}
	add(wide, both, "", "sox IN OUT.wav", ffmpeg+"OUT.flac", "sox IN -b 24 OUT.flac")
	for _, codec := range []string{"u8", "s24le", "s32le", "f32le", "f64le", "alaw", "mulaw"} {
		add([]int{8000, 44100}, both, "", ffmpeg+"-c:a pcm_"+codec+" OUT.wav")
	}
	add([]int{22050, 48000}, both, "", ffmpeg+"-rf64 always OUT.wav", ffmpeg+"-write_bext 1 -write_peak on -metadata title=odd OUT.wav", ffmpeg+"OUT.wav>", ffmpeg+"OUT.flac>",
		"sox IN -e u-law OUT.wav", "sox IN -e a-law OUT.wav", "sox IN -b 24 OUT.wav", "sox IN -e float OUT.wav", "sox IN -b 8 OUT.flac", ffmpeg+"-compression_level 12 OUT.flac")
	add([]int{44100, 48000}, []int{6, 8}, "", ffmpeg+"OUT.wav", ffmpeg+"OUT.flac", "sox IN OUT.flac")
	for _, layout := range []string{"2.1", "3.0", "quad", "4.0", "5.0", "5.1(side)", "6.1"} {
		add(cd, []int{8}, "", ffmpeg+"-af aformat=channel_layouts="+layout+" OUT.wav", ffmpeg+"-af aformat=channel_layouts="+layout+" OUT.flac")
	}
	all = append(all, recipe{44100, 2, ffmpeg + "OUT.flac", "ID3v1", ""}, recipe{44100, 2, ffmpeg + "OUT.flac", "two ID3v2", ""}, recipe{44100, 2, "sox IN OUT.wav", "ID3v1", ""})
	add(cd, both, "ADPCM", ffmpeg+"-c:a adpcm_ima_wav OUT.wav", "sox IN -e ms-adpcm OUT.wav", ffmpeg+"-c:a libmp3lame OUT.wav")
	add(cd, both, "big-endian", "sox IN -B OUT.wav")
	add(cd, both, "AIFF", "sox IN OUT.aiff")
	add(cd, both, "M4A", ffmpeg+"OUT.m4a")
	add(cd, both, "Wave64", ffmpeg+"OUT.w64")
	add(cd, both, "WebM", ffmpeg+"OUT.webm")
	add(cd, both, "neither Opus nor Vorbis", ffmpeg+"-c:a flac OUT.oga")
	add(cd, both, "vorbis.Decode", ffmpeg+"OUT.ogg", "sox IN OUT.ogg")

	add([]int{8000, 16000, 44100, 48000}, both, "", ffmpeg+"OUT.opus", ffmpeg+"-b:a 12k -application voip OUT.opus", ffmpeg+"-b:a 32k -application voip OUT.opus", ffmpeg+"-b:a 256k OUT.opus")
	add([]int{48000}, both, "", ffmpeg+"-frame_duration 2.5 OUT.opus", ffmpeg+"-frame_duration 60 -vbr off OUT.opus", ffmpeg+"-frame_duration 120 -b:a 16k OUT.opus",
		ffmpeg+"-c:a opus -strict -2 OUT.opus", ffmpeg+"-c:a libopus -page_duration 100000 -metadata title=tone OUT.ogg", ffmpeg+"OUT.opus>",
		ffmpeg+"OUT.opus && ffmpeg -v error -i IN -ss 0.3 -t 0.5 -c copy OUT.opus")
	add([]int{48000}, []int{6}, "6 separate channels", ffmpeg+"OUT.opus")
	return append(all, recipe{48000, 2, ffmpeg + "OUT.opus", "joined", "joined"})
}

func noise(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func id3v1() []byte { return append([]byte("TAG\xff\xfb\x90 a title"), make([]byte, 114)...) }

func id3v2(body []byte) []byte {
	frame := slices.Concat([]byte("PRIV"), binary.BigEndian.AppendUint32(nil, uint32(len(body)+2)), []byte("\x00\x00a\x00"), body)
	n := len(frame)
	return slices.Concat([]byte{'I', 'D', '3', 3, 0, 0, byte(n >> 21), byte(n >> 14 & 0x7f), byte(n >> 7 & 0x7f), byte(n & 0x7f)}, frame)
}

func apeTag(key string, value []byte) []byte {
	item := pack(uint32(len(value)), uint32(0), []byte(key), byte(0), value)
	end := func(flags uint32) []byte {
		return pack([]byte("APETAGEX"), uint32(2000), uint32(len(item)+32), uint32(1), flags, uint64(0))
	}
	return slices.Concat(end(0xa0000000), item, end(0x80000000))
}

// frameStart returns where a frame starts, in an MP3 that has no tag at its start.
func frameStart(data []byte, frame int) (at int) {
	for range frame {
		at += mp3Frame(data[at:]).size()
	}
	return at
}

// music is 1.3 s of tones that any rate can hold. They glide, so that no shift of the
// sound looks like the sound, and one is struck sharply, so that encoders use short blocks.
func music(rate, channels int) []byte {
	w := wavFile{rate: rate, channels: channels, bits: 16, tenths: 13, extensible: channels > 2}
	w.value = func(channel int, t float64) float64 {
		glide := math.Sin(2 * math.Pi * (200 + 90*float64(channel) + 150*t) * t)
		struck := math.Sin(2*math.Pi*float64(rate)/9*t) * math.Exp(-40*math.Mod(t+0.02*float64(channel), 0.25))
		return (glide + struck + math.Sin(2*math.Pi*700*t)/2) / 4 / math.Sqrt(float64(channels)) * min(50*t, 50*(1.3-t), 1)
	}
	return w.bytes()
}

func output(t *testing.T, words ...string) []byte {
	var messages bytes.Buffer
	command := exec.Command(words[0], words[1:]...)
	command.Stderr = &messages
	data, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v: %s", words, err, &messages)
	}
	return data
}

func write(t *testing.T, path string, data []byte) {
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

// make returns the path of the recipe's file.
func (r recipe) make(t *testing.T) string {
	dir := t.TempDir()
	in := filepath.Join(dir, "in.wav")
	write(t, in, music(r.rate, r.channels))
	for i, command := range strings.Split(r.command, " && ") {
		words := strings.Fields(command)
		words[slices.Index(words, "IN")] = in
		extension, piped := strings.CutSuffix(strings.TrimPrefix(words[len(words)-1], "OUT."), ">")
		in = filepath.Join(dir, fmt.Sprint(i, ".", extension))
		if words = words[:len(words)-1]; piped {
			write(t, in, output(t, append(words, "-f", extension, "-")...))
		} else {
			output(t, append(words, in)...)
		}
	}
	if r.edit != "" {
		data, err := os.ReadFile(in)
		if err != nil {
			t.Fatal(err)
		}
		write(t, in, edits[r.edit](data))
	}
	return in
}

// byFFmpeg returns a file's samples at their own rate, and at the mixer's.
func byFFmpeg(t *testing.T, path string, mono bool) (own, converted []mix.Sample) {
	words, stereo := []string{"ffmpeg", "-v", "error"}, "aformat=sample_fmts=flt,aformat=channel_layouts=stereo"
	if strings.HasSuffix(path, ".opus") || strings.HasSuffix(path, ".ogg") {
		// This is the format's reference decoder. ffmpeg's own differs from it for speech.
		words = append(words, "-c:a", "libopus", "-request_sample_fmt", "flt")
	}
	if mono {
		stereo = "aformat=sample_fmts=flt,pan=stereo|c0=c0|c1=c0"
	}
	output(t, append(words, "-i", path, "-af", stereo, "-f", "f32le", path+".own", "-af", stereo+",aresample=48000:resampler=soxr", "-f", "f32le", path+".48k")...)
	read := func(path string) []mix.Sample {
		data, err := os.ReadFile(path)
		samples := make([]mix.Sample, len(data)/8)
		if _, decodeErr := binary.Decode(data, little, samples); errors.Join(err, decodeErr) != nil {
			t.Fatal(err, decodeErr)
		}
		return samples
	}
	return read(path + ".own"), read(path + ".48k")
}

// agreement returns how far a sound is above its difference from another, in decibels.
// Only the part of the difference counts that lies below a share of the highest frequency.
func agreement(got, want []mix.Sample, below float64) float64 {
	weights := []float64{1}
	if below < 1 {
		weights = make([]float64, 2*int(16/below))
		for i := range weights {
			x := float64(i-len(weights)/2) + 0.5
			weights[i] = math.Sin(math.Pi*below*x) / (math.Pi * x) * math.Pow(math.Cos(math.Pi*x/float64(len(weights))), 2)
		}
	}
	var sound, difference float64
	for i := 0; i+len(weights) <= min(len(got), len(want)); i += 1 + len(weights)/8 {
		for c := range 2 {
			var d float64
			for j, weight := range weights {
				d += weight * float64(got[i+j][c]-want[i+j][c])
			}
			sound, difference = sound+math.Pow(float64(want[i][c]), 2), difference+d*d
		}
	}
	return 10 * math.Log10(sound/difference)
}

// ownSamples returns a file's samples at their own rate.
func ownSamples(t testing.TB, open Opener) (all []mix.Sample, rate int) {
	d, err := open()
	for err == nil {
		var samples []mix.Sample
		samples, err = d.take(math.MaxInt64)
		all = append(all, samples...)
	}
	if !errors.Is(err, io.EOF) || d.Close() != nil {
		t.Fatal(err)
	}
	return all, d.rate
}

func TestFilesMadeByTools(t *testing.T) {
	if !*withTools {
		t.Skip("make sound runs this")
	}
	var mu sync.Mutex
	worst, counts := map[string]float64{}, map[string]int{}
	t.Cleanup(func() {
		for _, kind := range slices.Sorted(maps.Keys(counts)) {
			if least, played := worst[kind]; played {
				t.Logf("%d %s files agree with ffmpeg, to %.1f dB at worst", counts[kind], kind, least)
			} else {
				t.Logf("%d files are refused: %s", counts[kind], kind)
			}
		}
	})
	// Noise fills frames to their last byte, and there a lost byte hides behind no tone.
	for _, channels := range []int{1, 2} {
		for _, options := range []string{"", "--nores", "-p"} {
			t.Run(fmt.Sprint("full frames x", channels, options), func(t *testing.T) {
				r := recipe{rate: 22050, channels: channels, command: ffmpeg + "-af aeval=val(ch)+random(0)/5-0.1:c=same OUT.wav && lame --quiet -m s -b 160 " + options + " IN OUT.mp3"}
				path := r.make(t)
				want, _ := byFFmpeg(t, path, channels == 1)
				got, _ := ownSamples(t, File(os.DirFS(filepath.Dir(path)), filepath.Base(path), nil))
				if agreed := agreement(got, want, 1); len(got) != len(want) || !(agreed >= 70) {
					t.Errorf("%d samples agree with ffmpeg's %d to %.1f dB", len(got), len(want), agreed)
				}
			})
		}
	}
	for _, r := range recipes() {
		t.Run(fmt.Sprint(r.rate, "x", r.channels, " ", strings.ReplaceAll(r.command, "-v error -i IN ", ""), " ", r.edit), func(t *testing.T) {
			t.Parallel()
			path := r.make(t)
			open := File(os.DirFS(filepath.Dir(path)), filepath.Base(path), nil)
			clip, err := Request{Open: open}.Clip()
			kind, least := r.refusal, math.NaN()
			switch {
			case r.refusal != "" && (err == nil || !strings.Contains(err.Error(), r.refusal)), r.refusal == "" && err != nil:
				t.Fatalf("got the error %v, want %q", err, r.refusal)
			case err == nil:
				kind, least = filepath.Ext(path), r.compare(t, path, open, clip)
			}
			mu.Lock()
			defer mu.Unlock()
			if old, seen := worst[kind]; err == nil && (!seen || least < old) {
				worst[kind] = least
			}
			counts[kind]++
		})
	}
}

// compare holds a file's samples against ffmpeg's, before and after their rate is converted.
func (r recipe) compare(t *testing.T, path string, open Opener, clip *mix.Clip) float64 {
	wantOwn, want := byFFmpeg(t, path, r.channels == 1)
	own, rate := ownSamples(t, open)
	if off := len(clip.Samples) - len(want); len(own) != len(wantOwn) || off*off > 1 {
		t.Errorf("%d samples, and %d when converted; ffmpeg has %d and %d", len(own), len(clip.Samples), len(wantOwn), len(want))
	}
	bothPass := 0.75 * float64(min(rate, mix.Rate)) / mix.Rate
	least, needed := min(agreement(own, wantOwn, 1), agreement(clip.Samples, want, bothPass)), float64(lossy)
	if extension := filepath.Ext(path); extension == ".wav" || extension == ".flac" {
		needed = lossless
	}
	if !(least >= needed) {
		t.Errorf("the samples agree to %.1f dB, and %.1f when converted", agreement(own, wantOwn, 1), agreement(clip.Samples, want, bothPass))
	}
	return least
}
