// An LD_PRELOAD shim that shows GLFW the folder $MOCK_INPUT in place of /dev/input. Each named
// pipe there is a gamepad with 11 buttons, 6 axes and a hat, and an id that no list of mappings has.
// What is written to the pipe is read as the kernel's events.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/input.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static const char *redirect(const char *path) {
  static __thread char mock[PATH_MAX];
  const char folder[] = "/dev/input";
  if (strncmp(path, folder, strlen(folder))) return path;
  snprintf(mock, sizeof mock, "%s%s", getenv("MOCK_INPUT"), path + strlen(folder));
  return mock;
}

DIR *opendir(const char *path) { return REAL(opendir)(redirect(path)); }

int inotify_add_watch(int fd, const char *path, uint32_t mask) { return REAL(inotify_add_watch)(fd, redirect(path), mask); }

int open(const char *path, int flags, ...) {
  va_list args;
  va_start(args, flags);
  int mode = va_arg(args, int);
  va_end(args);
  const char *target = redirect(path);
  // A pipe with no writer reads as ended, which a device never does.
  return REAL(open)(target, target == path ? flags : flags | O_RDWR, mode);
}

static void set_bits(unsigned char *bits, const int *list) {
  for (; *list >= 0; list++) bits[*list / 8] |= 1 << *list % 8;
}

int ioctl(int fd, unsigned long request, ...) {
  va_list args;
  va_start(args, request);
  void *out = va_arg(args, void *);
  va_end(args);
  struct stat file;
  if (_IOC_TYPE(request) != 'E' || fstat(fd, &file) || !S_ISFIFO(file.st_mode)) return REAL(ioctl)(fd, request, out);

  memset(out, 0, _IOC_SIZE(request));
  unsigned kind = _IOC_NR(request);
  if (kind == _IOC_NR(EVIOCGID))
    *(struct input_id *)out = (struct input_id){BUS_USB, 0xfedc, 0xba98, 1};
  else if (kind == _IOC_NR(EVIOCGNAME(0)))
    strcpy(out, "Mock Pad");
  else if (kind == _IOC_NR(EVIOCGBIT(0, 0)))
    set_bits(out, (int[]){EV_KEY, EV_ABS, -1});
  else if (kind == _IOC_NR(EVIOCGBIT(EV_KEY, 0)))
    set_bits(out, (int[]){BTN_A, BTN_B, BTN_X, BTN_Y, BTN_TL, BTN_TR, BTN_SELECT, BTN_START, BTN_MODE, BTN_THUMBL, BTN_THUMBR, -1});
  else if (kind == _IOC_NR(EVIOCGBIT(EV_ABS, 0)))
    set_bits(out, (int[]){ABS_X, ABS_Y, ABS_Z, ABS_RX, ABS_RY, ABS_RZ, ABS_HAT0X, ABS_HAT0Y, -1});
  else if (kind >= _IOC_NR(EVIOCGABS(0)))
    *(struct input_absinfo *)out = (struct input_absinfo){.minimum = -100, .maximum = 100};
  return 0;
}
