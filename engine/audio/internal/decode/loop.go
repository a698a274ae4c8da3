package decode

import "strconv"

// A Loop is the part of a sound that repeats, in samples at the sound's own rate.
// Start is its first sample and End is the one after its last, or 0 for the sound's end.
type Loop struct{ Start, End int64 }

// tags are the comments in a FLAC or Opus file, by their names in capitals.
type tags map[string]string

// loop returns the loop that the tags name, as RPG Maker and many audio editors write it.
func (t tags) loop() Loop {
	number := func(name string) int64 {
		n, _ := strconv.ParseUint(t[name], 10, 48) // One that is missing is 0.
		return int64(n)
	}
	l := Loop{number("LOOPSTART"), number("LOOPEND")}
	if length := number("LOOPLENGTH"); length > 0 {
		l.End = l.Start + length
	}
	return l
}
