// Package trace writes frame traces: CSV files with one row a frame.
package trace
