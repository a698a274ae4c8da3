// What the window asks of Wayland without GLFW: when frames were shown, and
// when keys were pressed. It all arrives on an event queue of its own.
#include <stdint.h>
#include <wayland-client.h>

enum { MAX_FRAMES = 32, MAX_STAMPS = 64 };

// A frame is one that the compositor was asked about.
typedef struct {
  struct wl_proxy *feedback;  // NULL once the answer is in
  uint64_t swap;              // 0 if this slot is free
  int64_t at;                 // nanoseconds on the compositor's clock
  uint32_t period;
  int discarded;
} frame;

typedef struct {
  int mouse, code, down;
  uint32_t millis;
} stamp;

typedef struct {
  struct wl_display *display;
  struct wl_surface *surface;
  struct wl_event_queue *queue;
  struct wl_registry *registry;
  struct wl_proxy *presentation;
  struct wl_seat *seat;
  struct wl_keyboard *keyboard;
  struct wl_pointer *pointer;
  int clock, has_keymap;
  frame frames[MAX_FRAMES];
  stamp stamps[MAX_STAMPS];
  int stamp_count;
} listener;

listener *isotick_listen(void *display, void *surface);
void isotick_stop_listening(listener *l);
// isotick_ask requests a report of the frame that is about to be swapped.
void isotick_ask(listener *l, uint64_t swap);
// isotick_receive takes in what has arrived, and does not wait.
void isotick_receive(listener *l);
// isotick_clock_offset is what turns the compositor's times into GLFW's.
int64_t isotick_clock_offset(listener *l);
