// Package labelling reads what a document's fields say of its labels.
package labelling

import (
	"encoding/json"
	"fmt"
	"strings"
)

// IsPartial reports whether the field "partial" says that the document labels only some of its mentions. It takes a truth
// value as JSON, data frames and spreadsheets write it.
func IsPartial(fields map[string]json.RawMessage) (bool, error) {
	switch value := fields["partial"]; strings.ToLower(strings.Trim(string(value), `" `)) {
	case "true", "t", "yes", "y", "1", "1.0":
		return true, nil
	case "false", "f", "no", "n", "0", "0.0", "", "null", "nan":
		return false, nil
	default:
		return false, fmt.Errorf(`the field "partial" is %s; it must be true or false`, value)
	}
}
