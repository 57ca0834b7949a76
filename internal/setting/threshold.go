package setting

import (
	"cmp"
	"errors"
	"strconv"
)

// AnyConfidence is the threshold that lets every replacement through. A threshold of 0 stands for the default.
const AnyConfidence = -1

// ParseMinConfidence turns a threshold as a user writes it, from 0 to 1, into a value for
// coref.RewriteOptions. To a user 0 means no threshold, so it gives [AnyConfidence].
func ParseMinConfidence(text string) (float64, error) {
	number, err := strconv.ParseFloat(text, 64)
	if inRange := number >= 0 && number <= 1; err != nil || !inRange {
		return 0, errors.New("must be from 0 to 1")
	}
	return cmp.Or(number, AnyConfidence), nil
}
