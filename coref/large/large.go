// Package large carries the large model: adapters and a head, of about 28 MB, for FacebookAI/roberta-large. It is more
// accurate than the built-in model, and slower. Only a program that imports this package carries its files.
//
// Its first use downloads that encoder from the Hugging Face hub, merges the two, and keeps the result in int8 in the
// user's cache folder, or under LINGMESS_CACHE. Later uses need no network.
//
// Importing the package also gives the name "large" its meaning in [coref.Load], [coref.Export] and a training run.
package large

import (
	"context"
	"embed"
	"io/fs"

	"lingmess/coref"
	"lingmess/internal/store"
)

//go:embed model
var files embed.FS

// digest names these files in the cache. A test gives its value, which spares each start the reading of them all.
const digest = "cc063dcccca9"

func init() {
	folder, _ := fs.Sub(files, "model") // Only a bad name can fail.
	store.ShipLarge(&store.Shipped{Files: folder, Digest: digest, Download: "1.4 GB"})
}

// Load opens the large model. [coref.WithLogger] and [coref.WithDownloadProgress] report on its first use.
func Load(ctx context.Context, opts ...coref.Option) (*coref.Resolver, error) {
	return coref.Load(ctx, store.Large, opts...)
}
