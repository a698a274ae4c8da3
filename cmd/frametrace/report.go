package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/isotick/isotick/cmd/frametrace/internal/analysis"
	"github.com/isotick/isotick/cmd/frametrace/internal/view"
)

func report(args []string, c console) error {
	in := newInput("report")
	asJSON := in.flags.Bool("json", false, "print JSON in place of text")
	svgPath := in.flags.String("svg", "", "also draw the report in this `file`")
	if err := in.parse(args, c); err != nil {
		return err
	}
	if *svgPath != "" {
		if err := checkPicturePath(*svgPath, in, c); err != nil {
			return err
		}
	}
	rec, others, err := in.read(c)
	if err != nil {
		return err
	}
	r, err := analysis.Analyze(rec, analysis.Options{File: in.name(), Others: others, Refresh: in.reported(rec)})
	if err != nil {
		return fmt.Errorf("%s: %w", in.name(), err)
	}
	if *svgPath != "" {
		if err := os.WriteFile(*svgPath, view.SVG(r), 0o666); err != nil {
			return unwritable(*svgPath, err)
		}
	}
	text := view.Text(r)
	if *asJSON {
		if text, err = view.JSON(r); err != nil {
			return err
		}
	}
	_, err = c.out.Write(text)
	return outputError(err)
}

// checkPicturePath makes sure that the path can be written and holds no
// recording. It leaves the path as it found it.
func checkPicturePath(path string, in *input, c console) error {
	if strings.HasPrefix(path, "-") {
		return usagef("-svg needs a file's name, not %q; write -svg plot.svg", path)
	}
	source := stat(c.in)
	if in.path != "" {
		source, _ = os.Stat(in.path) // reading it will report any error
	}
	existing, err := os.Stat(path)
	if strings.EqualFold(filepath.Ext(path), ".csv") || err == nil && source != nil && os.SameFile(existing, source) {
		return usagef("-svg %s could overwrite a recording; give the picture its own name, such as plot.svg", path)
	}
	mode := os.O_WRONLY
	if errors.Is(err, fs.ErrNotExist) {
		mode |= os.O_CREATE | os.O_EXCL
	} else if err == nil && existing.Mode()&fs.ModeNamedPipe != 0 {
		return nil // to open and close it would end its reader's input
	}
	file, err := os.OpenFile(path, mode, 0o666)
	if err == nil {
		if err = file.Close(); mode&os.O_CREATE != 0 {
			err = os.Remove(path)
		}
	}
	if err != nil {
		return unwritable(path, err)
	}
	return nil
}

func unwritable(path string, err error) error {
	return fmt.Errorf("cannot write %s: %w; give -svg a file in a folder that you can write to", path, cause(err))
}
