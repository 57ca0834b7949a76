package main

import (
	"archive/tar"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"
)

// epoch is the date of the image and of all its files.
var epoch = time.Unix(0, 0).UTC()

// writeTar writes the chosen files of a folder as root's, whoever built them and when, and closes w.
func writeTar(w *tar.Writer, dir string, takes func(name string) bool) error {
	files := os.DirFS(dir)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." || !takes(name) {
			return err
		}
		return writeEntry(w, files, name, entry)
	})
	return errors.Join(err, w.Close())
}

func writeEntry(w *tar.Writer, files fs.FS, name string, entry fs.DirEntry) error {
	info, err := entry.Info()
	if err != nil {
		return err
	}
	var target string
	if entry.Type() == fs.ModeSymlink {
		if target, err = fs.ReadLink(files, name); err != nil {
			return err
		}
	}
	found, err := tar.FileInfoHeader(info, target)
	if err != nil {
		return err
	}
	if entry.IsDir() {
		name += "/"
	}
	header := &tar.Header{Typeflag: found.Typeflag, Name: name, Linkname: target, Size: found.Size, Mode: found.Mode, ModTime: epoch}
	if err := w.WriteHeader(header); err != nil || !entry.Type().IsRegular() {
		return err
	}
	file, err := files.Open(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(w, file)
	return errors.Join(err, file.Close())
}
