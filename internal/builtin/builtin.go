//go:build !nobuiltin

package builtin

import (
	"embed"
	"io/fs"
)

//go:embed model
var files embed.FS

// Folder returns the model's files.
func Folder() (fs.FS, error) { return fs.Sub(files, "model") }
