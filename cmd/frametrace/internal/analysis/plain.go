package analysis

import (
	"strings"
	"unicode"
)

// Plain replaces whatever a terminal or an XML parser would act on, rather
// than show: control characters, direction overrides and invalid UTF-8.
func Plain(s string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsGraphic(c) {
			return c
		}
		return unicode.ReplacementChar
	}, s)
}

func shorten(name string) string {
	const most = 64
	if runes := []rune(name); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return name
}
