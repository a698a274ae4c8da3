package app

import (
	"flag"
	"fmt"
	"strings"
)

// flagGroups puts the standard flags in the order in which -help lists them.
var flagGroups = [...]struct{ title, names string }{
	{"The window", "size fullscreen overlay"},
	{"Pacing", "vsync fps cadence low-latency reports"},
	{"The game", "rate speed seed saves"},
	{"Recording and replay", "record replay seek check take-control export"},
	{"Testing and profiling", "headless realtime frames sync-test screenshot trace cpuprofile gotrace"},
}

// printHelp prints the program's usage with only its own flags, and then the
// standard flags that it offers.
func printHelp(own, offered *flag.FlagSet) {
	// flag.Usage may be the program's own, and lists whatever is on the command line.
	whole := flag.CommandLine
	own.SetOutput(whole.Output())
	flag.CommandLine = own
	flag.Usage()
	flag.CommandLine = whole

	for _, group := range flagGroups {
		heading := "\n" + group.title + ":\n"
		for name := range strings.FieldsSeq(group.names) {
			if f := offered.Lookup(name); f != nil {
				value, usage := flag.UnquoteUsage(f)
				fmt.Fprintf(whole.Output(), "%s  %-21s %s\n", heading, "-"+name+" "+value, usage)
				heading = ""
			}
		}
	}
}

// copyFlags returns a set with the flags that another has now.
func copyFlags(from *flag.FlagSet) *flag.FlagSet {
	set := flag.NewFlagSet(from.Name(), flag.ContinueOnError)
	from.VisitAll(func(f *flag.Flag) { set.Var(f.Value, f.Name, f.Usage) })
	return set
}
