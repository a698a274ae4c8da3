package sound

const (
	eighth = 0.3 // seconds
	rest   = -99
)

// bars are a lullaby in A minor, in six-eight time: a chord, and a melody.
var bars = [...]struct {
	chord  [3]float64
	melody [6]float64
}{
	{[3]float64{-3, 0, 4}, [6]float64{16, rest, 14, 12, rest, 9}},
	{[3]float64{-7, -3, 0}, [6]float64{12, rest, rest, rest, 9, 12}},
	{[3]float64{0, 4, 7}, [6]float64{16, rest, 19, 16, rest, 12}},
	{[3]float64{-5, -1, 2}, [6]float64{14, rest, rest, rest, rest, rest}},
	{[3]float64{-3, 0, 4}, [6]float64{16, rest, 14, 12, rest, 16}},
	{[3]float64{-7, -3, 0}, [6]float64{21, rest, rest, 19, rest, 17}},
	{[3]float64{-5, -1, 2}, [6]float64{14, rest, 16, 14, rest, 11}},
	{[3]float64{-3, 0, 4}, [6]float64{9, rest, rest, rest, rest, rest}},
	{[3]float64{-7, -3, 0}, [6]float64{21, rest, 19, 21, rest, 24}},
	{[3]float64{0, 4, 7}, [6]float64{19, rest, rest, 16, rest, rest}},
	{[3]float64{-10, -7, -3}, [6]float64{17, rest, 16, 14, rest, 17}},
	{[3]float64{-3, 0, 4}, [6]float64{16, rest, rest, rest, 12, 14}},
	{[3]float64{-7, -3, 0}, [6]float64{17, rest, 16, 12, rest, 9}},
	{[3]float64{-10, -7, -3}, [6]float64{14, rest, 12, 9, rest, 14}},
	{[3]float64{-8, -4, -1}, [6]float64{11, rest, rest, 8, rest, 11}},
	{[3]float64{-3, 0, 4}, [6]float64{9, rest, rest, rest, rest, rest}},
}

// musicNotes gives each bar a bass note, a broken chord and its melody. The last
// bass note ends with its bar, so the tune loops in time.
func musicNotes() (notes []note) {
	for i, bar := range bars {
		start := float64(i) * 6 * eighth
		notes = append(notes, note{at: start, length: 6 * eighth, wave: triangle, key: bar.chord[0] - 12, volume: 0.16})
		for beat, key := range bar.melody {
			at := start + float64(beat)*eighth
			inChord := [...]int{0, 1, 2, 1, 2, 1}[beat]
			notes = append(notes, note{at: at, length: float64(min(2, 6-beat)) * eighth, wave: sine, key: bar.chord[inChord], volume: 0.06, pan: -0.4})
			if key != rest {
				notes = append(notes, note{at: at, length: 4 * eighth, wave: bell, key: key, volume: 0.1, pan: 0.25})
			}
		}
	}
	return notes
}
