package corpus

import (
	"encoding/json"
	"errors"
)

// A KnownEntity is an entity that the user knows of beforehand, with the other names that it goes by.
type KnownEntity struct {
	Name    string
	Aliases []string
	// ID and Type come back in the result, so that entities can be joined across documents. Entries with different IDs
	// are different entities, whatever their names.
	ID, Type string
	// NumericID says that in JSON the ID is a number, and not a string.
	NumericID bool
}

type jsonKnown struct {
	Name    string          `json:"name"`
	Aliases []string        `json:"aliases,omitempty"`
	ID      json.RawMessage `json:"id,omitempty"`
	Type    string          `json:"type,omitempty"`
}

// MarshalJSON writes "name", "aliases", "id" and "type".
func (e KnownEntity) MarshalJSON() ([]byte, error) {
	known := jsonKnown{Name: e.Name, Aliases: e.Aliases, ID: json.RawMessage(e.ID), Type: e.Type}
	if e.ID != "" && !e.NumericID {
		known.ID = jsonValue(e.ID)
	}
	return json.Marshal(known)
}

// UnmarshalJSON takes an "id" that is a string or a number.
func (e *KnownEntity) UnmarshalJSON(value []byte) error {
	var known jsonKnown
	if err := json.Unmarshal(value, &known); err != nil {
		return err
	}
	*e = KnownEntity{Name: known.Name, Aliases: known.Aliases, Type: known.Type}
	if known.ID == nil || json.Unmarshal(known.ID, &e.ID) == nil {
		return nil
	}
	if json.Unmarshal(known.ID, new(json.Number)) != nil {
		return errors.New(`"id" must be a string or a number`)
	}
	e.ID, e.NumericID = string(known.ID), true
	return nil
}
