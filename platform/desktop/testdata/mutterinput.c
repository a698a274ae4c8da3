// Types on headless mutter, which has no devices, through its remote desktop interface. Each line
// of standard input is "key CODE DOWN" or "button CODE DOWN", with the kernel's codes, or "move X Y".
#include <dbus/dbus.h>
#include <stdio.h>
#include <stdlib.h>

#define SERVICE "org.gnome.Mutter.RemoteDesktop"

static DBusMessage *call(DBusConnection *bus, DBusMessage *request) {
  DBusError error = DBUS_ERROR_INIT;
  DBusMessage *reply = dbus_connection_send_with_reply_and_block(bus, request, -1, &error);
  if (!reply) {
    fprintf(stderr, "%s\n", error.message);
    exit(1);
  }
  return reply;
}

int main(void) {
  DBusConnection *bus = dbus_bus_get(DBUS_BUS_SESSION, NULL);
  if (!bus) return 1;
  const char *session;
  DBusMessage *created = call(bus, dbus_message_new_method_call(SERVICE, "/org/gnome/Mutter/RemoteDesktop", SERVICE, "CreateSession"));
  dbus_message_get_args(created, NULL, DBUS_TYPE_OBJECT_PATH, &session, DBUS_TYPE_INVALID);
  call(bus, dbus_message_new_method_call(SERVICE, session, SERVICE ".Session", "Start"));

  char kind[8];
  for (unsigned code, down; scanf("%7s %u %u", kind, &code, &down) == 3;) {
    if (kind[0] == 'm') {
      double x = code, y = down;
      DBusMessage *move = dbus_message_new_method_call(SERVICE, session, SERVICE ".Session", "NotifyPointerMotionRelative");
      dbus_message_append_args(move, DBUS_TYPE_DOUBLE, &x, DBUS_TYPE_DOUBLE, &y, DBUS_TYPE_INVALID);
      call(bus, move);
      continue;
    }
    int key = kind[0] == 'k';
    DBusMessage *request = dbus_message_new_method_call(SERVICE, session, SERVICE ".Session", key ? "NotifyKeyboardKeycode" : "NotifyPointerButton");
    dbus_message_append_args(request, key ? DBUS_TYPE_UINT32 : DBUS_TYPE_INT32, &code, DBUS_TYPE_BOOLEAN, &down, DBUS_TYPE_INVALID);
    call(bus, request);
  }
}
