package desktop

/*
// The binding's GetGamepadState allocates twice a call, so the function that it
// links in is called directly.
typedef struct { unsigned char buttons[15]; float axes[6]; } gamepadState;
extern int glfwGetGamepadState(int joystick, gamepadState *state);

typedef struct { int ok; gamepadState state; } gamepadReading;

static gamepadReading readGamepad(int joystick) {
	gamepadReading r = {0};
	r.ok = glfwGetGamepadState(joystick, &r.state);
	return r;
}
*/
import "C"

// readGamepad reports false if the slot is empty, or holds a device for which
// GLFW has no standard mapping.
func readGamepad(slot int) (g gamepad, ok bool) {
	r := C.readGamepad(C.int(slot))
	for i, down := range r.state.buttons {
		g.buttons[i] = down != 0
	}
	for i, value := range r.state.axes {
		g.axes[i] = float32(value)
	}
	return g, r.ok != 0
}
