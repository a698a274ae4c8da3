package trace

import (
	"bytes"
	"math"
	"strings"
	"time"

	"github.com/isotick/isotick/timing/trace/internal/table"
)

const maxSwapChains = 10_000

// presentMonTimes returns the names under which PresentMon dates a row: the
// frame's start in version 2, or else the call to Present.
func presentMonTimes() []string {
	return []string{
		"CPUStartQPC", "CPUStartTime", "CPUStartTimeInMs", "CPUStartTimeInSeconds",
		"CPUStartQPCTime", "CPUStartQPCTimeInMs", "TimeInSeconds",
	}
}

// presentMon reads the three layouts of PresentMon, and the tools built on it:
//
//	layout  a frame starts at                         and is displayed at
//	1       TimeInSeconds + MsInPresentAPI, one row up  TimeInSeconds + MsUntilDisplayed
//	2.0     CPUStart…                                 start + DisplayLatency
//	2.3.1   CPUStart…                                 start + MsCPUBusy + MsUntilDisplayed
type presentMon struct {
	t      *table.Table
	format string
	legacy bool // layout 1
	shift  int  // the power of ten by which the time column is stored

	process, pid, address, frameType table.Column
	time, latency, dropped           table.Column
	inPresent                        table.Column    // layout 1
	lead                             table.Column    // from the row's time to where latency counts from
	length                           [2]table.Column // layout 2: their sum is the frame's length

	row       present
	bySpelled map[string]*swapChain // by the bytes of the cells
	byID      map[swapChainID]*swapChain
	key       []byte
	unit      unit
}

// present is one row.
type present struct {
	generated bool          // made by a driver, not by the game
	time      int64         // nanoseconds in layout 1; in layout 2, of a unit still to be found
	latency   time.Duration // from time to the screen, or unshown
	length    time.Duration // from time to the next frame's start
}

type swapChainID struct {
	pid     int
	address string
}

type swapChain struct {
	// Until finish, the recording's times are in the unit of present.time, and
	// its display times are latencies from them.
	recording Recording
	presents  int
	generated int
	last      present
	lastLine  int
	held      times // layout 1: the latest frame, kept once another follows
}

func newPresentMon(t *table.Table, above preamble) *presentMon {
	p := &presentMon{
		t:       t,
		process: t.Column("Application"), pid: t.Column("ProcessID"), address: t.Column("SwapChainAddress"),
		frameType: t.Column("FrameType"), time: t.Column(presentMonTimes()...), dropped: t.Column("Dropped"),
		inPresent: table.Absent, lead: table.Absent, length: [2]table.Column{table.Absent, table.Absent},
		bySpelled: map[string]*swapChain{}, byID: map[swapChainID]*swapChain{},
	}
	if p.time == table.Absent {
		t.Failf("the header has no TimeInSeconds, CPUStartTime or CPUStartQPC; record with times as numbers, not dates")
		return p
	}
	// Ticks are whole. Any other time keeps six decimals, which is a nanosecond
	// if it is in milliseconds, and all that PresentMon prints if in seconds.
	if p.shift = milliseconds; t.Name(p.time) == "CPUStartQPC" {
		p.shift = 0
	}
	if p.legacy = t.Name(p.time) == "TimeInSeconds"; p.legacy {
		p.format, p.shift = legacyFormat(t, above), seconds
		p.inPresent, p.latency = t.Column("MsInPresentAPI"), t.Column("MsUntilDisplayed")
		return p
	}
	if p.length[0] = t.Column("MsBetweenAppStart"); p.length[0] != table.Absent {
		p.format, p.lead, p.latency = "PresentMon 2.3.1", t.Column("MsCPUBusy"), t.Column("MsUntilDisplayed")
		if p.lead == table.Absent && p.latency != table.Absent {
			t.Failf("the header has no MsCPUBusy, which display times need; use the file as it was recorded")
		}
		return p
	}
	p.format, p.latency = "PresentMon 2.0", t.Column("DisplayLatency")
	if p.length[0] = t.Column("FrameTime"); p.length[0] == table.Absent {
		p.length = [2]table.Column{t.Column("CPUBusy"), t.Column("CPUWait")}
		if min(p.length[0], p.length[1]) == table.Absent {
			t.Failf("the header has no FrameTime or MsBetweenAppStart to give the unit of %s; use the file as it was recorded", t.Name(p.time))
		}
	}
	return p
}

func legacyFormat(t *table.Table, above preamble) string {
	switch {
	case above.capFrameX:
		return "CapFrameX"
	case t.Has("Motherboard"):
		return "OCAT"
	}
	return "PresentMon 1"
}

func (p *presentMon) timestamps() []table.Column { return []table.Column{p.time} }

func (p *presentMon) read() {
	t := p.t
	t.Require(p.process, p.pid, p.address, p.time, p.latency, p.dropped)
	if p.row = (present{generated: p.isGenerated(), latency: unshown}); p.row.generated {
		return
	}
	p.row.time = t.Timestamp(p.time, p.shift, maxTime)
	if p.legacy {
		if p.inPresent != table.Absent {
			p.row.length = time.Duration(t.Int(p.inPresent, milliseconds, maxSpan))
		}
	} else {
		p.row.length = p.span(p.length[0]) + p.span(p.length[1])
	}
	if latency := p.span(p.latency); latency != 0 && !p.isDropped() {
		p.row.latency = p.span(p.lead) + latency
	}
}

// span reads a cell in milliseconds, as 0 if it has no value.
func (p *presentMon) span(c table.Column) time.Duration {
	if p.t.Missing(c) {
		return 0
	}
	return time.Duration(p.t.Int(c, milliseconds, maxSpan))
}

func (p *presentMon) isGenerated() bool {
	cell := p.t.Cell(p.frameType)
	for _, own := range [...]string{"Application", "NotSet", "Unspecified", "Unknown"} {
		if bytes.EqualFold(cell, []byte(own)) {
			return false
		}
	}
	return !p.t.Missing(p.frameType)
}

func (p *presentMon) isDropped() bool {
	switch cell := p.t.Cell(p.dropped); {
	case p.t.Missing(p.dropped), bytes.EqualFold(cell, []byte("false")):
		return false
	case bytes.EqualFold(cell, []byte("true")), bytes.EqualFold(cell, []byte("error")):
		return true
	}
	return p.t.Number(p.dropped).Float() != 0
}

// keep stores every frame of a swap chain but its first and last. Layout 1
// cannot tell when the first started, and layout 2 never writes the last.
func (p *presentMon) keep() error {
	chain, err := p.swapChain()
	if err != nil {
		return err
	}
	row, last := p.row, chain.last
	if row.generated {
		chain.generated++
		return nil
	}
	switch {
	case chain.presents == 0:
	case p.legacy:
		if chain.presents > 1 {
			chain.recording.add(chain.held, chain.lastLine)
		}
		chain.held = times{time.Duration(last.time) + last.length, unshown}
		if row.latency != unshown {
			chain.held.display = time.Duration(row.time) + row.latency - chain.held.cpu
		}
	default:
		p.unit.add(row.time-last.time, last.length)
		chain.recording.add(times{time.Duration(row.time), row.latency}, p.t.Line())
	}
	chain.presents++
	chain.last, chain.lastLine = row, p.t.Line()
	return nil
}

// swapChain returns the row's swap chain.
func (p *presentMon) swapChain() (*swapChain, error) {
	t := p.t
	p.key = append(append(append(p.key[:0], t.Cell(p.pid)...), 0), t.Cell(p.address)...)
	if p.pid == table.Absent {
		p.key = append(append(p.key, 0), t.Cell(p.process)...)
	}
	if chain, ok := p.bySpelled[string(p.key)]; ok {
		return chain, nil
	}
	const maxName = 1024
	if len(p.bySpelled) == maxSwapChains {
		return nil, t.Errorf("the capture is over the limit of %d swap chains; record one process", maxSwapChains)
	} else if len(p.key) > maxName || len(t.Cell(p.process)) > maxName {
		return nil, t.Errorf("the name of the process or swap chain is over the limit of %d bytes; remove or correct the row", maxName)
	}
	recording := Recording{Format: p.format, Process: t.Text(p.process), SwapChain: shortAddress(t.Text(p.address))}
	id := swapChainID{address: recording.SwapChain}
	if p.pid == table.Absent {
		id.address += " " + strings.ToLower(recording.Process)
	} else if id.pid = int(t.Int(p.pid, 0, math.MaxInt32)); t.Err() != nil {
		return nil, t.Err()
	}
	if p.byID[id] == nil {
		recording.PID = id.pid
		p.byID[id] = &swapChain{recording: recording}
	}
	p.bySpelled[string(p.key)] = p.byID[id]
	return p.byID[id], nil
}

// shortAddress spells 0x00ab as 0xAB: versions differ in their padding.
func shortAddress(address string) string {
	digits, ok := strings.CutPrefix(strings.ToUpper(address), "0X")
	if !ok {
		return address
	}
	if digits = strings.TrimLeft(digits, "0"); digits == "" {
		digits = "0"
	}
	return "0x" + digits
}

func (p *presentMon) finish() ([]*Recording, error) {
	scale := 1.0
	if !p.legacy && p.unit.seen {
		var ok bool
		if scale, ok = p.unit.nanoseconds(); !ok {
			return nil, p.t.Errorf("the steps of %s, up to here, do not match %s in any one unit; use the file as it was recorded", p.t.Name(p.time), p.t.Name(p.length[0]))
		}
	}
	var recordings []*Recording
	for _, chain := range p.byID {
		r := &chain.recording
		var origin time.Duration
		for i := range r.Len() {
			frame := r.times.at(i)
			if i == 0 {
				origin = frame.cpu
			}
			cpu := math.Round(float64(frame.cpu-origin) * scale)
			if frame.cpu = time.Duration(cpu); math.Abs(cpu) > maxTime/4 {
				return nil, p.t.Errorf("%s, up to here, spans more than 30 years; use the file as it was recorded", p.t.Name(p.time))
			}
			if frame.display != unshown {
				frame.display = frame.cpu + min(max(frame.display, -maxTime/2), maxTime/2)
			}
		}
		if chain.generated > 0 {
			r.notef("Frames that the game did not draw, such as generated ones, are left out (%d).", chain.generated)
		}
		recordings = append(recordings, r)
	}
	return recordings, nil
}
