package categorize

import (
	"fmt"
	"slices"
)

// Type is the kind of a pair of spans. A value below [NumTypes] is also the index of its expert.
type Type uint8

// The pair types, in the order in which their rules are tried.
const (
	PronounsCompatible   Type = iota // two pronouns of one group
	PronounsIncompatible             // two pronouns of different groups
	EntityPronoun                    // one pronoun, in either place
	Match                            // equal content words
	Contains                         // one's content words include the other's
	Other                            // any other pair
	None                             // not a candidate pair: c does not come before q
)

// NumTypes is the number of pair types, [None] aside.
const NumTypes = 6

var typeNames = [...]string{"PRON-PRON-C", "PRON-PRON-NC", "ENT-PRON", "MATCH", "CONTAINS", "OTHER", "NONE"}

// String returns the type's name in the paper, such as "PRON-PRON-C".
func (t Type) String() string {
	if t > None {
		return fmt.Sprintf("Type(%d)", uint8(t))
	}
	return typeNames[t]
}

// MarshalText returns the type's name.
func (t Type) MarshalText() ([]byte, error) {
	if t > None {
		return nil, fmt.Errorf("categorize: %d is not a pair type", uint8(t))
	}
	return []byte(typeNames[t]), nil
}

// UnmarshalText reads a name that [Type.String] gives.
func (t *Type) UnmarshalText(name []byte) error {
	i := slices.Index(typeNames[:], string(name))
	if i < 0 {
		return fmt.Errorf("categorize: %q is not a pair type", name)
	}
	*t = Type(i)
	return nil
}
