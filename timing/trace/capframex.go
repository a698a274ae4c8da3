package trace

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/isotick/isotick/timing/trace/internal/table"
)

// capFrameXFile is what is needed of a JSON capture by CapFrameX.
type capFrameXFile struct {
	Info struct{ ProcessName string }
	Runs []struct{ CaptureData capFrameXRun }
}

// A capFrameXRun has an array for each column of PresentMon's layout 1. Those
// that were not captured are absent or empty.
type capFrameXRun struct {
	TimeInSeconds, MsInPresentAPI, MsUntilDisplayed []jsonNumber
	Dropped, SyncInterval, AllowsTearing            []jsonNumber
}

// A jsonNumber may also be a truth, which is 1 or 0, or have no value, which is NaN.
type jsonNumber float64

func (n *jsonNumber) UnmarshalJSON(text []byte) error {
	switch string(text) {
	case "true":
		*n = 1
	case "false":
		*n = 0
	case "null", `"NaN"`:
		*n = jsonNumber(math.NaN())
	default:
		v, err := strconv.ParseFloat(string(text), 64)
		if err != nil || math.Abs(v) > table.MaxSpan/1e6 {
			return fmt.Errorf("CaptureData holds %.40q, which is not a number in range", text)
		}
		*n = jsonNumber(v)
	}
	return nil
}

// readCapFrameX returns a recording for each run.
func readCapFrameX(text io.Reader, rowLimit int) ([]*Recording, error) {
	data, err := io.ReadAll(text)
	if err != nil {
		return nil, err
	}
	var file capFrameXFile
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, fmt.Errorf("this JSON is not a whole CapFrameX capture: %w; use the file as it was recorded", err)
	}
	var recordings []*Recording
	rows := 0
	for i, run := range file.Runs {
		rows += len(run.CaptureData.TimeInSeconds)
		if rows > rowLimit {
			return nil, table.TooManyRows(rowLimit)
		}
		presents, err := run.CaptureData.presents()
		if err != nil {
			return nil, fmt.Errorf("run %d: %w; use the file as it was recorded", i+1, err)
		}
		chain := swapChain{presents: presents, recording: &Recording{Format: "CapFrameX", Process: file.Info.ProcessName}}
		if len(file.Runs) > 1 {
			chain.recording.SwapChain = fmt.Sprintf("run%d", i+1)
		}
		if err := chain.makeFrames(1e9, true); err != nil {
			return nil, fmt.Errorf("run %d: TimeInSeconds %w", i+1, err)
		}
		if chain.recording.Len() > 0 {
			recordings = append(recordings, chain.recording)
		}
	}
	if len(recordings) == 0 {
		return nil, errors.New("this is JSON with no frames in Runs[].CaptureData; the only JSON that is read is a CapFrameX capture")
	}
	return recordings, checkOrder(recordings, "frame")
}

func (r capFrameXRun) presents() ([]present, error) {
	for _, column := range [][]jsonNumber{r.MsInPresentAPI, r.MsUntilDisplayed, r.Dropped, r.SyncInterval, r.AllowsTearing} {
		if len(column) > 0 && len(column) != len(r.TimeInSeconds) {
			return nil, fmt.Errorf("TimeInSeconds has %d values, but another column has %d", len(r.TimeInSeconds), len(column))
		}
	}
	presents := make([]present, len(r.TimeInSeconds))
	for i, stamp := range r.TimeInSeconds {
		if math.IsNaN(float64(stamp)) || len(r.MsInPresentAPI) > 0 && math.IsNaN(float64(r.MsInPresentAPI[i])) {
			return nil, fmt.Errorf("frame %d lacks its TimeInSeconds or its MsInPresentAPI", i+1)
		}
		value := func(column []jsonNumber, otherwise float64) float64 {
			if len(column) == 0 || math.IsNaN(float64(column[i])) {
				return otherwise
			}
			return float64(column[i])
		}
		presents[i] = present{
			stamp:   float64(stamp),
			length:  table.Nanoseconds(value(r.MsInPresentAPI, 0) * 1e6),
			latency: table.Nanoseconds(value(r.MsUntilDisplayed, 0) * 1e6),
			sync:    sync{syncInterval(value(r.SyncInterval, unstated)), value(r.AllowsTearing, 0) != 0},
			place:   int32(i + 1),
		}
		if presents[i].latency == 0 || value(r.Dropped, 0) != 0 {
			presents[i].latency = unshown
		}
	}
	return presents, nil
}
