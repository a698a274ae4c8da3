//go:build !windows

package app

// Only Windows has programs that are linked to have no console.
func lacksConsole() bool { return false }

func alert(_, _ string) {}
