//go:build !android

package speaker

/*
#cgo pkg-config: alsa
#include <alsa/asoundlib.h>

static void ignore(const char *file, int line, const char *function, int err, const char *format, ...) {}
static void silence(void) { snd_lib_error_set_handler(ignore); }
*/
import "C"

// silenceALSA keeps ALSA from printing dozens of lines when there is no device.
// The cause is also in the error that it returns.
func silenceALSA() { C.silence() }
