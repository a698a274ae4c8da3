package trace

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/isotick/isotick/timing"
	"github.com/isotick/isotick/timing/trace/internal/table"
)

// preamble is what the lines above the header say.
type preamble struct {
	first     string // the first line that is not blank
	header    Header
	capFrameX bool
}

func (p *preamble) read(line string) error {
	// A spreadsheet quotes comments, and pads them with separators.
	line = strings.Trim(line, " \t,;|\"")
	if p.first == "" {
		p.first = line
	}
	if strings.HasPrefix(line, "//") {
		p.capFrameX = true
	}
	comment, ok := strings.CutPrefix(line, "#")
	if !ok {
		return nil
	}
	comment = strings.ToLower(strings.TrimSpace(comment))
	if number, ok := strings.CutPrefix(comment, signature); ok {
		return checkVersion(strings.TrimSpace(number))
	}
	name, value, _ := strings.Cut(comment, ":")
	switch table.Key(name) {
	case "stephz":
		return parseRate(&p.header.StepRate, "step_hz", value)
	case "reportedhz":
		return parseRate(&p.header.Refresh, "reported_hz", value)
	}
	return nil
}

func checkVersion(text string) error {
	switch v, err := strconv.Atoi(text); {
	case err != nil || v < 1:
		return fmt.Errorf("the trace's version is %.40q, which is not a version; use the file as it was recorded", text)
	case v > version:
		return fmt.Errorf("this trace is of version %d, and this program reads up to version %d; use a newer isotick", v, version)
	}
	return nil
}

func parseRate(rate *timing.Rate, name, text string) error {
	text = strings.TrimSpace(text)
	parsed, err := timing.ParseRate(strings.Replace(text, ",", ".", 1))
	if err != nil {
		return fmt.Errorf("%s is %.40q, which is not a rate; write it as 60, 59.94 or 60000/1001", name, text)
	}
	if !parsed.IsZero() {
		*rate = parsed
	}
	return nil
}

func (p *preamble) whyNoHeader() error {
	switch {
	case p.first == "":
		return errors.New("the input is empty; record it again")
	case strings.Contains(table.Key(p.first), "minfps"):
		return errors.New("this is a summary, with no frames; use the log that was saved beside it")
	}
	return fmt.Errorf("found no header with cpu_ns, or of PresentMon, OCAT, CapFrameX or MangoHud; the input starts with %.40q", p.first)
}
