package trace

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/isotick/isotick/timing/trace/internal/table"
)

const (
	maxSwapChains = 10_000
	maxName       = 1024 // in bytes, of a process or a swap chain
)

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
//	layout  a frame starts at                           and is displayed at
//	1       TimeInSeconds + MsInPresentAPI, one row up  TimeInSeconds + MsUntilDisplayed
//	2.0     CPUStart…                                   start + DisplayLatency
//	2.3.1   CPUStart…                                   start + MsCPUBusy + MsUntilDisplayed
type presentMon struct {
	t      *cells
	format string

	process, pid, address, frameType *table.Column
	time, latency, dropped           *table.Column
	syncInterval, tearing            *table.Column
	lead                             *table.Column // from the row's time to where latency counts from
	length, moreLength               *table.Column // their sum is the time from the row's to the next frame's start

	// These are of the row last read.
	id        swapChainID
	present   present
	generated bool // made by a driver, not by the game

	chains map[swapChainID]*swapChain
}

type swapChainID struct {
	pid              int
	address, process string // the process only where there is no pid
}

func newPresentMon(t *table.Table, above preamble) *presentMon {
	p := &presentMon{
		t:       &cells{Table: t},
		process: t.Column("Application"), pid: t.Column("ProcessID"), address: t.Column("SwapChainAddress"),
		frameType: t.Column("FrameType"), time: t.Column(presentMonTimes()...), dropped: t.Column("Dropped"),
		syncInterval: t.Column("SyncInterval"), tearing: t.Column("AllowsTearing"),
		chains: map[swapChainID]*swapChain{},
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

func (p *presentMon) read() {
	t := p.t
	p.id = swapChainID{address: shortAddress(t.Text(p.address))}
	if p.pid != nil {
		p.id.pid = int(t.count(p.pid))
	} else {
		p.id.process = strings.ToLower(t.Text(p.process))
	}
	p.generated = p.isGenerated()
	if p.generated {
		return
	}
	p.present = present{
		stamp:   t.timestamp(p.time),
		length:  t.span(p.length, time.Millisecond) + t.span(p.moreLength, time.Millisecond),
		latency: unshown,
		sync:    sync{interval: unstated, tearing: t.flag(p.tearing)},
		place:   int32(t.Line),
	}
	if !t.missing(p.syncInterval) {
		p.present.sync.interval = syncInterval(t.Number(p.syncInterval))
	}
	latency, lead := t.span(p.latency, time.Millisecond), t.span(p.lead, time.Millisecond)
	if !t.flag(p.dropped) && latency != 0 {
		p.present.latency = lead + latency
	}
}

func (p *presentMon) isGenerated() bool {
	drawnByGame := []string{"Application", "NotSet", "Unspecified", "Unknown"}
	return !p.t.missing(p.frameType) &&
		!slices.ContainsFunc(drawnByGame, func(kind string) bool { return strings.EqualFold(p.t.Text(p.frameType), kind) })
}

// shortAddress spells 0x00ab as 0xAB: versions differ in their padding.
func shortAddress(address string) string {
	if len(address) < 2 || !strings.EqualFold(address[:2], "0x") {
		return address
	}
	return "0x" + cmp.Or(strings.ToUpper(strings.TrimLeft(address[2:], "0")), "0")
}

func (p *presentMon) keep() {
	chain := p.chains[p.id]
	if chain == nil {
		process := p.t.Text(p.process)
		if len(p.chains) == maxSwapChains {
			p.t.Failf("the capture is over the limit of %d swap chains; record one process", maxSwapChains)
		} else if max(len(process), len(p.id.address)) > maxName {
			p.t.Failf("the name of the process or swap chain is over the limit of %d bytes; remove or correct the row", maxName)
		}
		chain = &swapChain{recording: &Recording{Format: p.format, Process: process, PID: p.id.pid, SwapChain: p.id.address}}
		p.chains[p.id] = chain
	}
	if p.generated {
		chain.generated++
	} else {
		chain.presents = append(chain.presents, p.present)
	}
}

func (p *presentMon) finish() ([]*Recording, error) {
	chains := slices.SortedFunc(maps.Values(p.chains), func(a, b *swapChain) int { return len(b.presents) - len(a.presents) })
	unit, ok := float64(time.Second), true
	if !p.isLayout1() {
		unit, ok = findUnit(chains, p.time.Name == "CPUStartQPC")
	}
	if !ok {
		return nil, fmt.Errorf("the steps of %s do not match %s in any one unit; use the file as it was recorded", p.time.Name, p.length.Name)
	}
	var recordings []*Recording
	for _, chain := range chains {
		if err := chain.checkSpan(unit); err != nil {
			return nil, fmt.Errorf("%s %w", p.time.Name, err)
		}
		if p.isLayout1() {
			chain.timeFromPresents()
		} else {
			chain.timeFromStarts(unit)
		}
		if chain.generated > 0 {
			chain.recording.notef("Frames that the game did not draw, such as generated ones, are left out (%d).", chain.generated)
		}
		recordings = append(recordings, chain.recording)
	}
	return recordings, nil
}
