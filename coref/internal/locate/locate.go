// Package locate says, for a message, which document it is about.
package locate

import (
	"cmp"
	"fmt"
)

// Document gives a document's place, which is its file and line, or else its key.
func Document(place, key string) string { return cmp.Or(place, fmt.Sprintf("document %q", key)) }

// InList gives the index of a document that has neither.
func InList(place, key string, index int) string {
	if place == "" && key == "" {
		return fmt.Sprintf("document %d", index)
	}
	return Document(place, key)
}
