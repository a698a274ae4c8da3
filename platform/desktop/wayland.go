//go:build wayland

package desktop

// wayland is whether GLFW talks to Wayland, which never tells a window where it is.
const wayland = true
