//go:build !nobuiltin

// Package builtin embeds the model that ships with the library. The build tag nobuiltin leaves it out.
package builtin

import (
	"embed"
	"io/fs"
)

//go:embed model
var files embed.FS

// Folder returns the model's files.
func Folder() (fs.FS, error) { return fs.Sub(files, "model") }
