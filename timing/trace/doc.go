// Package trace writes and reads frame traces: CSV files with one row a frame,
// which say when the frame started, what the pacer decided, and, where that is
// known, when the frame reached the screen.
//
// A [Writer] produces this:
//
//	# isotick trace version 1
//	# step_hz: 60
//	# reported_hz: 60
//	cpu_ns,refreshes,steps,alpha,mode,delta_ns,display_ns,late_cause
//	0,0,0,0.000000000,locked,0,,
//	16702113,1,1,0.000000020,locked,16666667,33333333,
//
// Lines that start with # are comments. Columns are found by name, and a
// later release may add more. The version changes only when an older reader
// would misread the file, and every release reads all earlier versions.
//
// [Read] reads such traces, any table with a cpu_ns column, and the logs of
// PresentMon, OCAT, CapFrameX, FrameView and MangoHud.
package trace
