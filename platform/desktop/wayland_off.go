//go:build !wayland

package desktop

const wayland = false
