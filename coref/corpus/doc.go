// Package corpus reads documents, with or without coreference labels, and writes labelled ones.
//
// It reads plain text, Markdown, HTML and chats, of which a file is one document; JSON, CSV and TSV, with a document
// for each object or row; and CoNLL-2012, and CoNLL-U with CorefUD's Entity attribute. It writes JSON Lines,
// CoNLL-2012 and CoNLL-U.
//
// A file's kind is told from its extension and then from its content, unless [WithKind] names it. Files may be
// gzipped, and in any common encoding: see [WithEncoding]. Reading streams, so a corpus may be of any size; one
// document may take up to 32 MiB.
//
// Every error names its file and line. What a [Document] or a format cannot hold is counted and passed to the
// function given to [WithNotes].
//
// Words are counted from 0 over the whole document, and a [Span] includes its last word. CorefUD also has mentions
// that no span can hold, which [Document.Entities] gives.
// docs/inputs.md describes each format.
package corpus
