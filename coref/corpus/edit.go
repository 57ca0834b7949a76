package corpus

import (
	"fmt"

	"lingmess/coref/internal/locate"
	"lingmess/internal/text/textfile"
)

// An Edit puts its Text in the place of the bytes from its Start to its End of a document's text.
type Edit = textfile.Edit

// Edited returns the text with edits, which must be in order. A document that is a whole file, and still has that
// file's text, comes in the file's encoding: every byte outside an edit stays, a byte-order mark too. Any other is UTF-8.
//
// A character that the encoding lacks is written as a reference in HTML and Markdown, and is otherwise an error.
func (d *Document) Edited(edits []Edit) ([]byte, error) {
	at := 0
	for _, edit := range edits {
		if edit.Start < at || edit.End < edit.Start || edit.End > len(d.Text) {
			return nil, fmt.Errorf("%s: the edit of bytes [%d, %d] is out of order or out of range", locate.Document(d.Place, d.Key), edit.Start, edit.End)
		}
		at = edit.End
	}
	file := d.file
	if file == nil || file.Text != d.Text {
		file = textfile.InUTF8(d.Text)
	}
	edited, err := file.Edited(edits, d.Markup == HTML || d.Markup == Markdown)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", locate.Document(d.Place, d.Key), err)
	}
	return edited, nil
}
