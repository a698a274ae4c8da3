package analysis

// A Series is a quantity over the whole recording, in equal slots of time.
// Each slot keeps its extremes, so no spike is lost however long the recording.
type Series struct {
	Slots   []Slot
	seconds float64
}

// A Slot is the range of the values in one slice of time.
type Slot struct {
	Low, High float64
	Count     int
}

func newSeries(seconds float64) Series {
	const slots = 900 // about one for each pixel of a plot
	return Series{make([]Slot, slots), seconds}
}

func (s Series) add(at, value float64) {
	slot := &s.Slots[min(int(at/s.seconds*float64(len(s.Slots))), len(s.Slots)-1)]
	slot.Count++
	if slot.Count == 1 || value < slot.Low {
		slot.Low = value
	}
	if slot.Count == 1 || value > slot.High {
		slot.High = value
	}
}
