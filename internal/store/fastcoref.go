package store

import (
	"fmt"
	"reflect"
	"slices"

	"lingmess/categorize"
)

// spaCyLanguage is the one in which fastcoref splits words.
const spaCyLanguage = "en"

// FastcorefLoader returns the lines of Python that load this model from dir.
func (c Config) FastcorefLoader(dir string) []string {
	class := "FCoref"
	if c.Experts {
		class = "LingMessCoref"
	}
	lines := []string{"import fastcoref, spacy", fmt.Sprintf(`model = fastcoref.%s(%q, nlp=spacy.blank(%q))`, class, dir, spaCyLanguage)}
	if c.Experts && !c.readsWhole() { // That class expects Longformer, and would not cut segments.
		lines = append(lines, "model.collator = fastcoref.modeling.LeftOversCollator(model.tokenizer, model.device, model.max_segment_len)")
	}
	return lines
}

// FastcorefDifferences says what fastcoref does differently with this model.
func (c Config) FastcorefDifferences() []string {
	window, _ := c.Window(0) // The default is always in range.
	long := fmt.Sprintf("A text of more than %d subwords is read whole, in memory that grows with its square.", window)
	if c.readsWhole() {
		long = fmt.Sprintf("A text of more than %d subwords fails.", c.Encoder.MaxSegment())
	}
	if c.Head.MaxDocument > 0 {
		long = fmt.Sprintf("A text of more than %d subwords is skipped.", c.Head.MaxDocument)
	}
	differences := []string{
		long,
		"predict takes no speakers.",
		"spaCy splits the words, now and then in other places; with is_split_into_words=True it takes yours.",
		"A word that spells a special token, such as </s> or [SEP], is read as that token.",
		"A span that cuts a word can come back as a repeated mention, or in two entities.",
	}
	if slices.Contains([]string{"roberta", "longformer", "modernbert"}, c.Encoder.ModelType) { // Their subwords are bytes.
		differences = append(differences, "Line breaks and extra spaces are read as words, which changes the scores.")
	}
	if c.Lexicon().Code() != spaCyLanguage {
		differences = append(differences, "Text is split as English: give your own words, with is_split_into_words=True.")
	}
	if c.Extensions.StraightQuotes {
		differences = append(differences, "Curly quotes and apostrophes are not read as straight ones: straighten them first.")
	}
	if c.Extensions.TidySpans {
		differences = append(differences, "Spans that cut a word or cross a sentence's end are candidates too. "+
			`Remove "tidy_spans" from config.json for the same here.`)
	}
	if c.Extensions.MentionFloor != 0 {
		differences = append(differences, "Spans that score below the mention floor are candidates too.")
	}
	if c.Extensions.SegmentOverlap > 0 {
		differences = append(differences, "Segments are cut anywhere, and do not overlap.")
	}
	if c.Extensions.LinkBias != 0 {
		differences = append(differences, "The link bias is not added to the scores.")
	}
	if c.Extensions.Singletons {
		differences = append(differences, "Singletons are never returned.")
	}
	if c.Experts && !reflect.DeepEqual(*c.Extensions.Lexicon, categorize.DefaultLexicon()) {
		differences = append(differences, "The model's own lexicon is ignored, so some pairs go to the wrong expert.")
	}
	return differences
}
