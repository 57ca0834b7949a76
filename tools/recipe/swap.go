package main

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lingmess/coref/corpus"
)

// counterparts gives each gendered word that of the other gender. "her" and "his" depend on what follows them.
var counterparts = func() map[string]string {
	const bothWays = `he:she himself:herself man:woman men:women boy:girl boys:girls father:mother fathers:mothers dad:mom daddy:mommy
		papa:mama son:daughter sons:daughters brother:sister brothers:sisters husband:wife husbands:wives uncle:aunt uncles:aunts
		nephew:niece grandfather:grandmother grandpa:grandma grandson:granddaughter stepfather:stepmother stepson:stepdaughter
		boyfriend:girlfriend fiancé:fiancée bridegroom:bride widower:widow gentleman:lady gentlemen:ladies king:queen kings:queens
		prince:princess emperor:empress duke:duchess baron:baroness monk:nun waiter:waitress hero:heroine landlord:landlady
		businessman:businesswoman chairman:chairwoman spokesman:spokeswoman congressman:congresswoman policeman:policewoman
		male:female lad:lass mr:ms mr.:ms. sir:madam monsieur:madame`
	const oneWay = `him:her hers:his mrs:mr mrs.:mr. actress:actor hostess:host mistress:master countess:count lord:lady dame:sir
		mamma:papa mum:dad guy:woman maid:servant ma'am:sir`
	words := map[string]string{}
	for pair := range strings.FieldsSeq(bothWays + " " + oneWay) {
		from, to, _ := strings.Cut(pair, ":")
		words[from] = to
	}
	for pair := range strings.FieldsSeq(bothWays) {
		to, from, _ := strings.Cut(pair, ":")
		words[from] = to
	}
	return words
}()

// afterObjects are words that follow "her" as an object, and "his" where it stands alone.
var afterObjects = strings.Fields(`a about after again against all an and any are as at away back because before but by down for from he her here
	his how i if in into is it like my not now of off on once or out over she since so some that the their there these they this through to
	too until up was what when where whether which while who why with without yet you`)

// swapGenders returns a copy of a document in which women are men and men are women, under new first names. Each
// word keeps its place, so the labels still hold. A model that sees both learns nothing from stereotypes.
func swapGenders(doc *corpus.Document, names firstNames, random *rand.Rand) *corpus.Document {
	swapped, own, surnames, renamed := *doc, firstNamesIn(doc), surnamesIn(doc, names), map[string]string{}
	swapped.Text, swapped.Tokens = "", slices.Clone(doc.Tokens)
	rename := func(name string, g gender) string {
		if choices := names.byGender[g.opposite()]; renamed[name] == "" {
			renamed[name] = choices[random.IntN(len(choices))]
		}
		return renamed[name]
	}
	for i, word := range doc.Tokens {
		if other := counterpart(doc.Tokens, i); other != "" {
			swapped.Tokens[i] = inCaseOf(word, other)
		} else if g := own[word]; g != unknown && !names.plain[word] {
			swapped.Tokens[i] = rename(word, g)
		} else if g := names.genders[word]; g != unknown && !surnames[word] {
			swapped.Tokens[i] = rename(word, g)
		}
	}
	return &swapped
}

func counterpart(words []string, i int) string {
	next := "."
	if i+1 < len(words) {
		next = words[i+1]
	}
	alone := slices.Contains(afterObjects, strings.ToLower(next)) || strings.Trim(next, ".,;:!?)-—–”…") == ""
	switch word := strings.ToLower(words[i]); {
	case word == "her" && alone:
		return "him"
	case word == "her":
		return "his"
	case word == "his" && alone:
		return "hers"
	case word == "his":
		return "her"
	case words[i] == "Miss" && isNameWord(next):
		return "mr."
	default:
		return counterparts[word]
	}
}

func inCaseOf(model, word string) string {
	switch {
	case !strings.ContainsFunc(model, unicode.IsLower):
		return strings.ToUpper(word)
	case unicode.IsUpper(rune(model[0])):
		return capitalised(word)
	default:
		return word
	}
}

func capitalised(word string) string {
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(first)) + word[size:]
}
