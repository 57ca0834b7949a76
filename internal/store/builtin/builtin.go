//go:build !nobuiltin

package builtin

import (
	"embed"
	"io/fs"
)

//go:embed model
var files embed.FS

// weights are the same bytes as that file of files: the linker keeps one copy.
//
//go:embed model/model.safetensors
var weights string

// Folder returns the model's files.
func Folder() (fs.FS, error) { return fs.Sub(files, "model") }

// Release takes the weights out of the process's memory until they are next read. That is safe while they are being read.
// The model has its own copy by then, so this lowers peak memory by their size.
func Release() { dropPages(weights) }
