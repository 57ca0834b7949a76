// Package store opens, checks and saves model folders, and builds the network that a folder describes.
//
// A folder has Hugging Face's layout: config.json, a tokenizer and the weights. docs/models.md gives the format.
package store
