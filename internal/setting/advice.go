package setting

import "errors"

// These mark the errors that a setting may mend, so that the command can advise its flag.
var (
	// ErrTextField is for an input whose text is in no known field or column.
	ErrTextField = errors.New("the field that holds the text is not known")
	// ErrGuessedKind is for an input that failed from its start, in a kind that was not given but guessed.
	ErrGuessedKind = errors.New("the kind of input was guessed")
	// ErrNoHeads is for a match that needs the head of a mention, where no file gives one.
	ErrNoHeads = errors.New("heads come only from CoNLL-U that declares them or has dependency trees")
)

// AssumedEncoding is the note on a document whose letters may be wrong, which naming the encoding mends.
const AssumedEncoding = "documents that are not UTF-8, and were assumed to be Windows-1252"
