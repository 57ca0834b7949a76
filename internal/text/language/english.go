package language

import (
	"slices"
	"strings"

	"lingmess/internal/offsets"
	"lingmess/internal/text/english"
	"lingmess/internal/text/lexicon"
	"lingmess/internal/text/mention"
	"lingmess/internal/text/rewrite"
	"lingmess/internal/text/words"
)

// englishGrammar has the rules of the packages english, mention and rewrite.
type englishGrammar struct {
	words.Splitter
	lexicon *lexicon.Lexicon
}

func (g englishGrammar) Lexicon() *lexicon.Lexicon     { return g.lexicon }
func (englishGrammar) Namer(text string) rewrite.Namer { return rewrite.EnglishNamer(text) }
func (englishGrammar) CanReplace() bool                { return true }

func (englishGrammar) Describe(all []string, span offsets.Span) Description {
	written := strings.Join(all[span.First:span.Last+1], " ")
	d := Description{Agreement: english.Anything, Head: span.First}
	if pro, ok := english.LookUpPronoun(written); ok {
		if d.Pronoun = pro; pro.Person == 3 && pro.Role != english.Demonstrative {
			d.Agreement = pro.Class
		}
		return d
	}
	ph := mention.Read(written, 0, len(written), 0)
	if len(ph.Words) == 0 {
		return d
	}
	d.Agreement, d.Name, d.Acronyms, d.Acronym = ph.Agreement(), ph.Name(), ph.Acronyms(), ph.Acronym(written)
	for open := max(span.Last-2, span.First+1); open <= span.Last+1 && open+2 < len(all); open++ { // "magnetic resonance imaging (MRI)"
		if word := all[open+1]; all[open] == "(" && all[open+2] == ")" && abbreviates(word, ph) {
			d.Acronyms = append(d.Acronyms, word)
		}
	}
	d.Owned = ph.Words[0].Folded == "my" || ph.Words[0].Folded == "your"
	head := ph.Head()
	if before := (mention.Phrase{Words: ph.Words[:head]}); before.Has("and") || before.Has("or") || before.Has("of") {
		d.Head = listHead(span) // "Tom and Ada" is not Ada, nor are "two of the cooks" the cooks.
		return d
	}
	for at := len(all[d.Head]) + 1; at <= ph.Words[head].Start; at += len(all[d.Head]) + 1 {
		d.Head++
	}
	return d
}

// abbreviates reports whether a word in capitals starts as a phrase does, less its article.
func abbreviates(word string, ph mention.Phrase) bool {
	at := slices.IndexFunc(ph.Words, mention.Token.IsNominal)
	return at >= 0 && len(word) > 1 && word == strings.ToUpper(word) && strings.HasPrefix(strings.ToLower(word), ph.Words[at].Folded[:1])
}

func (englishGrammar) Classify(phrase string, _ []string) (isName, isPronoun bool) {
	return mention.IsName(phrase), mention.IsPronoun(phrase)
}

func (englishGrammar) InLastSentence(all []string, span offsets.Span) int {
	return mention.InLastSentence(all, span.First, span.Last)
}

func (englishGrammar) IsContentWord(word string) bool { return english.IsContentWord(word) }
func (englishGrammar) IsTitle(word string) bool       { return english.IsTitle(word) }
func (englishGrammar) IsGivenName(word string) bool   { return english.GenderOfName(word) != 0 }

func (englishGrammar) TitleFits(title, name string) (fits, tellsGender bool) {
	gender := english.GenderOf(title)
	if gender == 0 || !english.IsTitle(title) {
		return false, false
	}
	return mention.Read(name, 0, len(name), 0).Agreement().Has(gender), true
}

func (englishGrammar) IsVerb(word, next string) bool {
	return english.Auxiliaries[word] && (english.StartsObject(next) || english.Pronouns[next].Person > 0)
}

func (englishGrammar) Quoted(text string, places []offsets.Range) []bool {
	quoted, quotations := make([]bool, len(places)), english.FindQuotations(text)
	for i, place := range places {
		quoted[i] = quotations.At(place.Start) != 0
	}
	return quoted
}

func (g englishGrammar) Cited(text string, places []offsets.Range) []bool {
	cited, others := g.Quoted(text, places), english.FindOtherQuotations(text)
	for i, place := range places {
		cited[i] = cited[i] || others.At(place.Start) != 0
	}
	return cited
}

func (englishGrammar) MeansSpeaker(written string) bool {
	pro, _ := english.LookUpPronoun(written)
	return pro.IsSpeaker()
}

func (englishGrammar) Participant(all []string, i int) Participant {
	near := func(distance int) string {
		if at := i + distance; at >= 0 && at < len(all) {
			return all[at]
		}
		return ""
	}
	switch pro, _ := english.LookUpPronoun(all[i]); {
	case pro.IsSpeaker() && english.IsI(near(-1), all[i], near(1)):
		return Speaker
	case pro.Person == 1 && !pro.IsSpeaker() && english.IsWe(near(-1), all[i], near(1)):
		return Group
	case pro.Person == 2 && english.IsOneYou(near(-1), all[i], near(1), near(2)):
		return Addressee
	}
	return Nobody
}
