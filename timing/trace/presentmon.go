package trace

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/isotick/isotick/timing/trace/internal/table"
)

const (
	maxSwapChains = 10_000
	maxName       = 1024 // in bytes, of a process or a swap chain
)

// presentMonTimes are the names under which PresentMon dates a row: the
// frame's start in version 2, or else the call to Present.
var presentMonTimes = []string{
	"CPUStartQPC", "CPUStartTime", "CPUStartTimeInMs", "CPUStartTimeInSeconds",
	"CPUStartQPCTime", "CPUStartQPCTimeInMs", "TimeInSeconds",
}

// presentMon is the columns that time a frame, in one of PresentMon's three layouts:
//
//	layout  a frame starts at                           and is displayed at
//	1       TimeInSeconds + MsInPresentAPI, one row up  TimeInSeconds + MsUntilDisplayed
//	2.0     CPUStart…                                   start + DisplayLatency
//	2.3.1   CPUStart…                                   start + MsCPUBusy + MsUntilDisplayed
type presentMon struct {
	format string

	time, latency, dropped *table.Column
	syncInterval, tearing  *table.Column
	lead                   *table.Column // from the row's time to where latency counts from
	length, moreLength     *table.Column // their sum is the time from the row's to the next frame's start
}

type swapChainID struct {
	pid              int
	address, process string // the process only where there is no pid
}

func findLayout(t *table.Table, above preamble) presentMon {
	p := presentMon{
		time: t.Column(presentMonTimes...), dropped: t.Column("Dropped"),
		syncInterval: t.Column("SyncInterval"), tearing: t.Column("AllowsTearing"),
	}
	t.Anchor = p.time // a process may have a name like a comment
	switch {
	case p.time == nil:
		t.Failf("the header has no TimeInSeconds, CPUStartTime or CPUStartQPC; record with times as numbers, not dates")
	case p.isLayout1():
		p.format, p.length, p.latency = "PresentMon 1", t.Column("MsInPresentAPI"), t.Column("MsUntilDisplayed")
	case t.Has("MsBetweenAppStart"):
		p.format, p.length, p.latency = "PresentMon 2.3.1", t.Column("MsBetweenAppStart"), t.Column("MsUntilDisplayed")
		p.lead = t.Column("MsCPUBusy")
		if p.lead == nil && p.latency != nil {
			t.Failf("the header has no MsCPUBusy, which display times need; use the file as it was recorded")
		}
	case t.Has("FrameTime"):
		p.format, p.length, p.latency = "PresentMon 2.0", t.Column("FrameTime"), t.Column("DisplayLatency")
	case t.Has("CPUBusy") && t.Has("CPUWait"):
		p.format, p.length, p.latency = "PresentMon 2.0", t.Column("CPUBusy"), t.Column("DisplayLatency")
		p.moreLength = t.Column("CPUWait")
	default:
		t.Failf("the header has no FrameTime or MsBetweenAppStart to give the unit of %s; use the file as it was recorded", p.time.Name)
	}
	switch {
	case above.capFrameX:
		p.format = "CapFrameX"
	case t.Has("Motherboard"):
		p.format = "OCAT"
	case t.Has("GPU") && t.Has("CPU") && t.Has("Resolution"):
		p.format = "FrameView"
	}
	return p
}

func (p *presentMon) isLayout1() bool { return p.time.Name == "TimeInSeconds" }

// readPresent reads the table's row.
func (p *presentMon) readPresent(t *table.Table) present {
	row := present{stamp: t.Timestamp(p.time), latency: unshown, sync: sync{unstated, t.Flag(p.tearing)}, place: int32(t.Line)}
	// Layout 1 needs every length. The others only check their stamps against it.
	if p.isLayout1() || !t.Missing(p.length) && (p.moreLength == nil || !t.Missing(p.moreLength)) {
		row.length = t.Span(p.length, time.Millisecond) + t.Span(p.moreLength, time.Millisecond)
	}
	if !t.Missing(p.syncInterval) {
		if interval := t.Number(p.syncInterval); interval >= 0 && interval <= 4 { // Direct3D allows no other.
			row.sync.interval = int8(interval)
		}
	}
	var latency time.Duration
	if !t.Missing(p.latency) {
		latency = t.Span(p.latency, time.Millisecond)
	}
	if !t.Flag(p.dropped) && latency != 0 {
		row.latency = t.Span(p.lead, time.Millisecond) + latency
	} else if !t.Missing(p.lead) {
		t.Number(p.lead) // It is not needed, but may show that the row was cut short.
	}
	return row
}

// readPresentMon reads the captures of PresentMon, and of the tools built on it.
func readPresentMon(t *table.Table, above preamble) ([]*Recording, error) {
	process, pid, address, frameType := t.Column("Application"), t.Column("ProcessID"), t.Column("SwapChainAddress"), t.Column("FrameType")
	p, chains := findLayout(t, above), map[swapChainID]*swapChain{}
	for t.Next() {
		id := swapChainID{address: shortAddress(t.Text(address))}
		if pid != nil {
			id.pid = int(t.Count(pid))
		} else {
			id.process = strings.ToLower(t.Text(process))
		}
		var row present
		drawn := t.Missing(frameType) || isDrawnByGame(t.Text(frameType))
		if drawn {
			row = p.readPresent(t)
		}
		if !t.Whole() {
			break
		}
		chain := chains[id]
		if chain == nil {
			chain = &swapChain{Recording: &Recording{Format: p.format, Process: t.Text(process), PID: id.pid, SwapChain: id.address}}
			chains[id] = chain
			if len(chains) > maxSwapChains {
				t.Failf("the capture is over the limit of %d swap chains; record one process", maxSwapChains)
			} else if max(len(t.Text(process)), len(id.address)) > maxName {
				t.Failf("the name of the process or swap chain is over the limit of %d bytes; remove or correct the row", maxName)
			}
		}
		if drawn {
			chain.presents = append(chain.presents, row)
		} else {
			chain.generated++
		}
	}
	if t.Err != nil {
		return nil, t.Err
	}
	return p.recordings(slices.SortedFunc(maps.Values(chains), func(a, b *swapChain) int { return len(b.presents) - len(a.presents) }))
}

// isDrawnByGame is false of the FrameType of a frame that a driver generated.
func isDrawnByGame(frameType string) bool {
	kinds := []string{"Application", "NotSet", "Unspecified", "Unknown"}
	return slices.ContainsFunc(kinds, func(kind string) bool { return strings.EqualFold(frameType, kind) })
}

// shortAddress spells 0x00ab as 0xAB: versions differ in their padding.
func shortAddress(address string) string {
	if len(address) < 2 || !strings.EqualFold(address[:2], "0x") {
		return address
	}
	return "0x" + cmp.Or(strings.ToUpper(strings.TrimLeft(address[2:], "0")), "0")
}

// recordings gives the frames of swap chains, which must come busiest first.
func (p *presentMon) recordings(chains []*swapChain) ([]*Recording, error) {
	unit, ok := float64(time.Second), true
	if !p.isLayout1() {
		unit, ok = findUnit(chains, p.time.Name == "CPUStartQPC")
	}
	if !ok {
		return nil, fmt.Errorf("the steps of %s do not match %s in any one unit; use the file as it was recorded", p.time.Name, p.length.Name)
	}
	var recordings []*Recording
	for _, chain := range chains {
		overflows := func(row present) bool { return math.Abs(row.stamp-chain.presents[0].stamp)*unit > table.MaxTime/4 }
		switch {
		case slices.ContainsFunc(chain.presents, overflows):
			return nil, fmt.Errorf("%s spans more than 30 years; use the file as it was recorded", p.time.Name)
		case p.isLayout1():
			chain.timeFromPresents()
		default:
			chain.timeFromStarts(unit)
		}
		if chain.generated > 0 {
			chain.notef("Frames that the game did not draw, such as generated ones, are left out (%d).", chain.generated)
		}
		recordings = append(recordings, chain.Recording)
	}
	return recordings, nil
}
