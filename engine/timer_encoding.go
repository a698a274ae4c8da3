package engine

import (
	"encoding/json"
	"fmt"

	"github.com/isotick/isotick/timing"
)

// storedTimer is a Timer as JSON and gob keep it.
type storedTimer struct {
	Start  timing.Tick `json:"start"`
	End    timing.Tick `json:"end,omitempty"`
	Period fineSteps   `json:"period,omitempty"`
}

// MarshalJSON keeps the whole timer.
func (m timerState) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedTimer{m.start, m.end, m.period})
}

// UnmarshalJSON reads what MarshalJSON wrote. After an error the timer is unchanged.
func (m *timerState) UnmarshalJSON(data []byte) error {
	var s *storedTimer
	if err := json.Unmarshal(data, &s); err != nil {
		return fmt.Errorf("cannot read a Timer: %w", err)
	}
	switch {
	case s == nil: // As is usual for JSON, null changes nothing.
	case *s == storedTimer{}, s.Period == 0 && s.End > s.Start, s.End == 0 && s.Period >= minPeriod && s.Period <= maxPeriod:
		*m = timerState{s.Start, s.End, s.Period}
	default:
		return fmt.Errorf("cannot read a Timer: it needs either an end after its start, or a period from %d to %d", minPeriod, maxPeriod)
	}
	return nil
}

// GobEncode keeps the whole timer, as MarshalJSON does.
func (m timerState) GobEncode() ([]byte, error) { return m.MarshalJSON() }

// GobDecode reads what GobEncode wrote.
func (m *timerState) GobDecode(data []byte) error { return m.UnmarshalJSON(data) }
