package trace

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/isotick/isotick/timing/trace/internal/table"
)

// capFrameXFile is what is needed of a JSON capture by CapFrameX. Each run has an array
// for each column of PresentMon's layout 1. Those that were not captured are absent or empty.
type capFrameXFile struct {
	Info struct{ ProcessName string }
	Runs []struct {
		CaptureData struct{ TimeInSeconds, MsInPresentAPI, MsUntilDisplayed, Dropped, SyncInterval, AllowsTearing jsonColumn }
	}
}

// A jsonColumn is an array of numbers or truths, as the cells that a CSV file would have.
type jsonColumn []string

func (c *jsonColumn) UnmarshalJSON(text []byte) error {
	cells := strings.NewReplacer("null", "NA", `"NaN"`, "NA").Replace(strings.Trim(string(text), "[] \t\r\n"))
	if cells != "" && string(text) != "null" {
		*c = strings.Split(cells, ",")
	}
	return nil
}

// readCapFrameX returns a recording for each run.
func readCapFrameX(text io.Reader, rowLimit int) (recordings []*Recording, err error) {
	data, err := io.ReadAll(text)
	if err != nil {
		return nil, err
	}
	var file capFrameXFile
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, fmt.Errorf("this JSON is not a whole CapFrameX capture: %w; use the file as it was recorded", err)
	}
	rows := 0
	for i, run := range file.Runs {
		c := run.CaptureData
		if rows += len(c.TimeInSeconds); rows > rowLimit {
			return nil, table.TooManyRows(rowLimit)
		} else if len(c.TimeInSeconds) == 0 {
			continue
		}
		t := table.OfFrames(
			[]string{"TimeInSeconds", "MsInPresentAPI", "MsUntilDisplayed", "Dropped", "SyncInterval", "AllowsTearing"},
			c.TimeInSeconds, c.MsInPresentAPI, c.MsUntilDisplayed, c.Dropped, c.SyncInterval, c.AllowsTearing)
		found, err := readPresentMon(t, preamble{capFrameX: true})
		if err != nil {
			return nil, fmt.Errorf("run %d: %w", i+1, err)
		}
		if r := found[0]; r.Len() > 0 {
			if r.Process = file.Info.ProcessName; len(file.Runs) > 1 {
				r.SwapChain = fmt.Sprintf("run%d", i+1)
			}
			recordings = append(recordings, r)
		}
	}
	if len(recordings) == 0 {
		return nil, errors.New("this is JSON with no frames in Runs[].CaptureData; the only JSON that is read is a CapFrameX capture")
	}
	return recordings, checkOrder(recordings, "frame")
}
