//go:build wayland && !windows && !darwin

#include "system_wayland.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// Version 1 of the presentation-time protocol. It is described here so that a
// program needs neither wayland-scanner nor wayland-protocols to build.
enum { REQUEST_DESTROY, REQUEST_FEEDBACK };
static const struct wl_interface *no_types[7];
static const struct wl_interface *output_type[] = {&wl_output_interface};
static const struct wl_message feedback_events[] = {
    {"sync_output", "o", output_type}, {"presented", "uuuuuuu", no_types}, {"discarded", "", no_types}};
static const struct wl_interface feedback_interface = {"wp_presentation_feedback", 1, 0, NULL, 3, feedback_events};
static const struct wl_interface *feedback_types[] = {&wl_surface_interface, &feedback_interface};
static const struct wl_message presentation_requests[] = {{"destroy", "", no_types}, {"feedback", "on", feedback_types}};
static const struct wl_message presentation_events[] = {{"clock_id", "u", no_types}};
static const struct wl_interface presentation_interface = {"wp_presentation", 1, 2, presentation_requests, 1, presentation_events};

// A handler receives every event of an object, so most need no function of their own.
typedef void handler(void *data, const char *event, union wl_argument *args);

static int dispatch(const void *h, void *proxy, uint32_t opcode, const struct wl_message *message, union wl_argument *args) {
  ((handler *)h)(wl_proxy_get_user_data(proxy), message->name, args);
  return 0;
}

static void *handle(void *proxy, handler *h, void *data) {
  if (proxy) wl_proxy_add_dispatcher(proxy, dispatch, (const void *)h, data);
  return proxy;
}

static int is(const char *a, const char *b) { return strcmp(a, b) == 0; }

static void on_feedback(void *data, const char *event, union wl_argument *args) {
  frame *f = data;
  if (is(event, "sync_output")) return;
  f->discarded = is(event, "discarded");
  if (!f->discarded) {
    f->at = ((uint64_t)args[0].u << 32 | args[1].u) * 1000000000 + args[2].u;
    f->period = args[3].u;
  }
  wl_proxy_destroy(f->feedback);
  f->feedback = NULL;
}

static void on_presentation(void *data, const char *event, union wl_argument *args) {
  ((listener *)data)->clock = args[0].u;
}

// The compositor sends input to each of a client's keyboards and pointers, so
// these get a copy of what GLFW's get.
static void on_input(void *data, const char *event, union wl_argument *args) {
  listener *l = data;
  if (is(event, "keymap")) {
    l->has_keymap = args[0].u == WL_KEYBOARD_KEYMAP_FORMAT_XKB_V1;
    close(args[1].h);
  } else if ((is(event, "key") || is(event, "button")) && l->stamp_count < MAX_STAMPS) {
    l->stamps[l->stamp_count++] = (stamp){is(event, "button"), args[2].u, args[3].u != 0, args[1].u};
  }
}

static void on_seat(void *data, const char *event, union wl_argument *args) {
  listener *l = data;
  if (!is(event, "capabilities")) return;
  int keyboard = args[0].u & WL_SEAT_CAPABILITY_KEYBOARD, pointer = args[0].u & WL_SEAT_CAPABILITY_POINTER;
  if (keyboard && !l->keyboard) l->keyboard = handle(wl_seat_get_keyboard(l->seat), on_input, l);
  if (pointer && !l->pointer) l->pointer = handle(wl_seat_get_pointer(l->seat), on_input, l);
  if (!keyboard && l->keyboard) {
    wl_keyboard_destroy(l->keyboard);
    l->keyboard = NULL;
  }
  if (!pointer && l->pointer) {
    wl_pointer_destroy(l->pointer);
    l->pointer = NULL;
  }
}

static void on_registry(void *data, const char *event, union wl_argument *args) {
  listener *l = data;
  if (!is(event, "global")) return;
  if (is(args[1].s, presentation_interface.name) && !l->presentation)
    l->presentation = handle(wl_registry_bind(l->registry, args[0].u, &presentation_interface, 1), on_presentation, l);
  if (is(args[1].s, wl_seat_interface.name) && !l->seat)
    l->seat = handle(wl_registry_bind(l->registry, args[0].u, &wl_seat_interface, 1), on_seat, l);
}

listener *isotick_listen(void *display, void *surface) {
  listener *l = calloc(1, sizeof *l);
  if (!l) abort();
  *l = (listener){.display = display, .surface = surface, .queue = wl_display_create_queue(display), .clock = CLOCK_MONOTONIC};
  struct wl_display *wrapper = wl_proxy_create_wrapper(display);
  wl_proxy_set_queue((struct wl_proxy *)wrapper, l->queue);
  l->registry = handle(wl_display_get_registry(wrapper), on_registry, l);
  wl_proxy_wrapper_destroy(wrapper);
  // The answers come in three rounds: the globals, the seat's devices, the keymap.
  for (int i = 0; i < 3; i++) wl_display_roundtrip_queue(display, l->queue);
  wl_display_dispatch_pending(display);  // GLFW now has its keymap too, if there is one.
  return l;
}

void isotick_stop_listening(listener *l) {
  if (l->presentation) wl_proxy_marshal(l->presentation, REQUEST_DESTROY);
  void *proxies[] = {l->keyboard, l->pointer, l->seat, l->presentation, l->registry};
  for (size_t i = 0; i < sizeof proxies / sizeof *proxies; i++)
    if (proxies[i]) wl_proxy_destroy(proxies[i]);
  for (int i = 0; i < MAX_FRAMES; i++)
    if (l->frames[i].feedback) wl_proxy_destroy(l->frames[i].feedback);
  wl_event_queue_destroy(l->queue);
  free(l);
}

void isotick_ask(listener *l, uint64_t swap) {
  for (frame *f = l->frames; l->presentation && f < l->frames + MAX_FRAMES; f++) {
    if (f->swap) continue;
    struct wl_proxy *feedback = wl_proxy_marshal_constructor(l->presentation, REQUEST_FEEDBACK, &feedback_interface, l->surface, NULL);
    if (feedback) *f = (frame){.feedback = handle(feedback, on_feedback, f), .swap = swap};
    return;
  }
}

void isotick_receive(listener *l) {
  wl_display_dispatch_queue_pending(l->display, l->queue);
  if (wl_display_prepare_read_queue(l->display, l->queue) != 0) return;
  struct pollfd connection = {wl_display_get_fd(l->display), POLLIN};
  if (poll(&connection, 1, 0) > 0)
    wl_display_read_events(l->display);
  else
    wl_display_cancel_read(l->display);
  wl_display_dispatch_queue_pending(l->display, l->queue);
}

static int64_t nanoseconds(clockid_t clock) {
  struct timespec t = {0};
  clock_gettime(clock, &t);
  return (int64_t)t.tv_sec * 1000000000 + t.tv_nsec;
}

int64_t isotick_clock_offset(listener *l) {
  return l->clock == CLOCK_MONOTONIC ? 0 : nanoseconds(CLOCK_MONOTONIC) - nanoseconds(l->clock);
}
