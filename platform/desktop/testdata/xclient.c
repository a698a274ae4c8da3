// Another program on the X server, for what xdotool cannot do.
//
//   xclient cursor             prints the pointer's size, its hotspot and a sum of its pixels
//   xclient drop WINDOW URIS   drops a text/uri-list on a window, as a file manager does
#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/extensions/Xfixes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Display *display;

static Atom atom(const char *name) { return XInternAtom(display, name, False); }

static void tell(Window target, const char *what, Window source, long a, long b) {
  XEvent e = {.xclient = {.type = ClientMessage, .window = target, .message_type = atom(what), .format = 32, .data.l = {source, a, b}}};
  XSendEvent(display, target, False, NoEventMask, &e);
}

static void drop(Window target, const char *uris) {
  const long version = 5;
  Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
  XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
  tell(target, "XdndEnter", source, version << 24, atom("text/uri-list"));
  tell(target, "XdndDrop", source, 0, CurrentTime);
  for (XEvent e; XNextEvent(display, &e), e.type != ClientMessage || e.xclient.message_type != atom("XdndFinished");) {
    if (e.type != SelectionRequest) continue;
    XSelectionRequestEvent r = e.xselectionrequest;
    XChangeProperty(display, r.requestor, r.property, r.target, 8, PropModeReplace, (const unsigned char *)uris, strlen(uris));
    XEvent reply = {.xselection = {.type = SelectionNotify, .requestor = r.requestor, .selection = r.selection, .target = r.target, .property = r.property}};
    XSendEvent(display, r.requestor, False, NoEventMask, &reply);
  }
}

static void print_cursor(void) {
  XFixesCursorImage *c = XFixesGetCursorImage(display);
  unsigned long sum = 0;
  for (int i = 0; i < c->width * c->height; i++) sum += c->pixels[i] & 0xffffffff;
  printf("%dx%d at %d,%d sum %lx\n", c->width, c->height, c->xhot, c->yhot, sum);
}

int main(int count, char **args) {
  if (!(display = XOpenDisplay(NULL))) return 1;
  if (count == 4)
    drop(strtoul(args[2], NULL, 10), args[3]);
  else
    print_cursor();
}
