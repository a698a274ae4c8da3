// Frametrace says why a game stutters, from a trace or a capture of its frames.
//
// Usage:
//
//	frametrace report [-json] [-svg FILE] [-refresh HZ] [-process NAME|PID] [-swapchain ADDRESS] FILE
//	frametrace pace [-rate HZ] [-refresh HZ] [-process NAME|PID] [-swapchain ADDRESS] FILE
//
// Report prints the true refresh rate, whether vsync held, frame times, missed
// refreshes and stalls. Pace runs the frames' start times through isotick's
// pacer, and prints its decisions as a trace.
//
// FILE is an isotick trace, a table with a cpu_ns column, or a log of
// PresentMon, OCAT, CapFrameX, FrameView or MangoHud. With "-" or no FILE, standard input
// is read. docs/stutter.md explains the report.
//
// # Flags
//
//	-refresh HZ         the rate that the system reported; by default the file's.
//	                    0, or any outside 5 to 800, is unknown
//	-process NAME|PID   a process of a capture; case and .exe do not matter
//	-swapchain ADDRESS  a window of a capture, or run1, run2… of a CapFrameX file
//	-json               print the report as JSON
//	-svg FILE           also draw the report; its plots cut tall spikes off
//	-rate HZ            the step rate for pace, such as 59.94 or 60000/1001; by
//	                    default the file's, or 60
//
// # The report's rules
//
// The report trusts first what the file states, such as each frame's SyncInterval,
// then display times, and last the frames' starts. These are its JSON keys. Text
// lists the first six events of a kind, and JSON the first 10,000.
//
//   - refresh_hz, refresh_rates, reported_hz: each rate is fitted over the whole run.
//     There is none if it may be only a frame cap with vsync off. A second rate shows
//     once it has lasted 256 to 384 frames. A window on a 60 Hz monitor with 120 Hz
//     reported passes for half rate.
//   - vsync, vsync_share, vsync_stated: the last is true if the file says what the game
//     asked for. Starts alone show that vsync was off only in an isotick trace, or by
//     coming faster than the reported rate. With no SyncInterval, an exact cap under
//     variable refresh passes for vsync. With a SyncInterval of 0, a driver that forces
//     vsync on passes for a cap.
//   - frame_time_ms: percentiles by nearest rank.
//   - missed_refreshes, misses, early, lower_rate_share: where 16 of 20 frames in a row
//     last several refreshes, that is the game's cadence, and misses and early frames
//     are counted against it, as the engine's Stats count them. Early frames need
//     display times. Without those, a miss can be listed a few frames late.
//   - spikes: frames that waited for no refresh, and lasted over 2.15 times, and 4 ms
//     more than, the median around them; among frames that did wait, 1.15 times is
//     enough. A frame is also a spike if it lasted 4 ms more than the shortest quarter
//     and was replaced late. That is, the time from its start to the next frame's
//     display was beyond the 90th percentile of such times by 4 ms, and by four times
//     the distance from their 75th percentile to their 90th.
//   - stalls: over 250 ms, by the clock or on the screen. They are not misses.
//   - animation: mean_error_us, worst_error_us, slip_ms and drift_ms for each timer,
//     without stalls and the first 5% of the frames. If no rate was reported, the
//     timers get the measured one in whole hertz, as GLFW would give it. With none
//     measured either, rounding assumes 60 Hz.
//   - steps, late_causes, never_shown, findings: as in docs/stutter.md.
//
// # How captures are read
//
// The header tells the format, and trace.Read lists the encodings and separators.
//
//	format                      a frame starts at                    and is displayed at
//	isotick, or with cpu_ns     cpu_ns                               display_ns
//	PresentMon 1, OCAT,         TimeInSeconds + MsInPresentAPI       TimeInSeconds + MsUntilDisplayed
//	  CapFrameX, FrameView        of the row before
//	PresentMon 2.0 to 2.3.0     CPUStartTime or CPUStartQPC          start + DisplayLatency
//	PresentMon 2.3.1 and later  the same, or CPUStartTimeInMs        start + MsCPUBusy + MsUntilDisplayed
//	MangoHud                    elapsed                              not logged
//
// The unit of a start is the one that FrameTime or MsBetweenAppStart implies. Starts
// that have only four digits, as PresentMon's capture app writes them, give way to
// the sum of the frame times, except across lost rows. Times that are dates are not
// read. The first and last present of each swap chain are left out, because only some
// layouts can time them, and so are frames that a driver generated, with a note.
//
// A cpu_ns or display_ns that implies over 20,000 fps is refused, with the unit that
// it seems to be in. A MangoHud log that was sampled at intervals gives only frame
// times. Its first sample is left out if it is over 250 ms and longer than the log so far.
package main
