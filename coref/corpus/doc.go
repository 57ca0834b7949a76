// Package corpus reads and writes documents with coreference labels: JSON Lines, CoNLL-2012, and CoNLL-U with
// CorefUD's Entity attribute. A file in none of these formats is one document of plain text.
//
// Formats are told apart by content, never by extension. Files may be gzipped, and in UTF-8, UTF-16 or Windows-1252.
// Reading streams, so a corpus may be of any size; one document may take up to 32 MiB.
//
// Every error names its file and line. What a [Document] or a format cannot hold is counted and passed to the
// function given to [WithNotes].
//
// Words are counted from 0 over the whole document, and a [Span] includes its last word.
// docs/formats.md describes each format.
package corpus
