package english

import (
	"slices"
	"strings"
)

var (
	// offices are held in the body that publishes a transcript, unless another is named.
	offices = SetOf(`ceo cfo chair chairman chairperson chairwoman cio cmo controller coo counsel cto director evp founder head manager
		officer president relations secretary svp treasurer vp`)
	// officeWords say which office it is.
	officeWords = SetOf(`& accounting acting and board business chief co commercial communications corporate deputy development engineering
		executive finance financial general global group human information interim investor ir legal managing marketing of operating
		operations people product resources revenue sales senior strategy technical technology the treasury vice`)
	otherRoles = SetOf(`adviser advisor analyst anchor associate commissioner consultant correspondent economist editor host interviewer
		lead member moderator operator partner producer research spokesperson strategist`)
)

func roleWords(role string) []string {
	return strings.FieldsFunc(Fold(role), func(r rune) bool { return !IsWordRune(r) && r != '&' })
}

// IsRole reports whether a phrase says what someone's job is: "Chief Financial Officer", "Head of Sales", but not "Manager Guide".
func IsRole(phrase string) bool {
	words := roleWords(phrase)
	for i, word := range words {
		isLast := i == len(words)-1 || words[i+1] == "&" || words[i+1] == "and" || Prepositions[words[i+1]] || officeWords[words[i+1]]
		if isLast && (offices[word] || otherRoles[word] || personNouns[word]) {
			return true
		}
	}
	return false
}

// SpeaksFor reports whether "we" means a body when it is said by someone with a role: that names the body, or it is an
// office and names no other. An analyst's "we" is the bank's.
func SpeaksFor(role, body string) bool {
	words := roleWords(role)
	if own := roleWords(body); len(own) > 0 && strings.Contains(" "+strings.Join(words, " ")+" ", " "+strings.Join(own, " ")+" ") {
		return true
	}
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !offices[word] && !officeWords[word] })
}
