package coref

import (
	"cmp"
	"slices"
	"sort"

	"lingmess/internal/text/rewrite"
)

// The thresholds that RewriteOptions.MinConfidence has names for.
const (
	// DefaultMinConfidence is what a MinConfidence of 0 stands for. docs/rewriting.md says how it was chosen.
	DefaultMinConfidence = 0.5
	// AnyConfidence replaces all that is grammatical, however doubtful.
	AnyConfidence = -1
)

// A RewriteStyle is a way of giving a mention its name.
type RewriteStyle string

// The styles.
const (
	Replace  RewriteStyle = "replace"  // "Maria left."
	Annotate RewriteStyle = "annotate" // "She [Maria] left."
)

// RewriteOptions choose the mentions to replace. The zero value replaces the third-person pronouns whose name is likely right.
type RewriteOptions struct {
	FirstAndSecondPerson bool // also "I", "we" and "you"
	AllMentions          bool // also "this", "that" and noun phrases
	// MinConfidence leaves the mentions whose name is less sure. 0 means [DefaultMinConfidence]; for no threshold, use
	// [AnyConfidence].
	MinConfidence float64
	Style         RewriteStyle // "" means [Replace]. A language other than English has only [Annotate].
	AnyLanguage   bool         // rewrite a document that has a ForeignLanguage too
}

// A Replacement puts Text in the place of the bytes from Start to End of the original text.
type Replacement struct {
	Start, End int
	Text       string  // in the style [Annotate], those bytes and then the name
	Entity     int     // an index into Document.Entities
	Confidence float64 // that the name is right
}

// Rewritten is a document, or a range of it, with pronouns replaced by names.
type Rewritten struct {
	Text         string
	Replacements []Replacement // those that made Text, in order

	original string
	edits    []rewrite.Edit
	result   rewrite.Result
}

// Rewrite replaces each pronoun by its entity's name, with the grammar mended: "his" becomes "Omar's", and
// "It's broken" becomes "The lamp is broken". A pronoun stays where the name is in doubt or would not fit, and so does
// every byte outside a replacement.
//
// A document whose Language is not English is always annotated, as [Language.CanReplace] tells beforehand.
//
// It also works on entities that a caller has changed or made. Of a mention it needs only Start and End. It judges one
// by its NameConfidence, else by its Confidence, and takes one that has neither to be certain.
func (d *Document) Rewrite(options RewriteOptions) *Rewritten {
	whole := Rewritten{original: d.Text}
	if d.ForeignLanguage == "" || options.AnyLanguage {
		whole.edits = d.inProse().plan(options)
	}
	return whole.Chunk(0, len(d.Text))
}

// plan returns edits of the user's text.
func (v view) plan(options RewriteOptions) (edits []rewrite.Edit) {
	namer, entities := rewrite.NewNamer(v.language(), v.Text), make([]rewrite.Entity, len(v.Entities))
	for i, entity := range v.Entities {
		entities[i] = rewrite.Entity{Mentions: v.places(entity)}
		if v.hasGivenName(namer, entity, entities[i].Mentions) {
			entities[i].Name = entity.Name
		}
	}
	opts := rewrite.Options{
		FirstAndSecondPerson: options.FirstAndSecondPerson, AllMentions: options.AllMentions,
		MinConfidence: cmp.Or(options.MinConfidence, DefaultMinConfidence), Annotate: options.Style == Annotate,
	}
	for _, edit := range namer.Plan(entities, opts) {
		if inSource, ok := v.prose.Replace(edit.Start, edit.End, edit.Text); ok {
			edit.Start, edit.End, edit.Text = inSource.Start, inSource.End, inSource.Text
			edits = append(edits, edit)
		}
	}
	return edits
}

// hasGivenName reports whether an entity's Name is the caller's, and not just what its mentions make it.
func (d *Document) hasGivenName(namer rewrite.Namer, entity Entity, mentions []rewrite.Mention) bool {
	if entity.given || entity.Name == "" || namer.IsPronoun(entity.Name) || len(mentions) == 0 {
		return entity.given
	}
	return entity.Name != d.ownName(namer, mentions)
}

// places returns those of an entity's mentions that are in the text, in order, as the rewriter takes them.
func (d *Document) places(entity Entity) (places []rewrite.Mention) {
	mentions := slices.DeleteFunc(slices.Clone(entity.Mentions), func(m Mention) bool { return m.Start < 0 || m.Start >= m.End || m.End > len(d.Text) })
	slices.SortStableFunc(mentions, func(a, b Mention) int { return a.Start - b.Start })
	for i, m := range mentions {
		place := rewrite.Mention{Start: m.Start, End: m.End, Confidence: cmp.Or(m.NameConfidence, m.Confidence)}
		if i == 0 && len(mentions) > 1 { // The link that holds the first mention is the second's.
			place.Confidence = cmp.Or(place.Confidence, mentions[1].Confidence)
		}
		place.Confidence = cmp.Or(place.Confidence, 1)
		if word := sort.Search(len(d.Words), func(w int) bool { return d.Words[w].End > m.Start }); word < len(d.Speakers) {
			place.Speaker = d.Speakers[word]
		}
		places = append(places, place)
	}
	return places
}

// Chunk rewrites the bytes from start to end of the original text alone, with the names of the whole document.
// The range is cut to fit the text. A replacement belongs to the chunk that holds its first byte, so consecutive
// chunks join up to the whole.
func (r *Rewritten) Chunk(start, end int) *Rewritten {
	result := rewrite.Apply(r.original, r.edits, start, end)
	chunk := &Rewritten{Text: result.Text, original: r.original, edits: r.edits, result: result}
	for _, edit := range result.Edits {
		chunk.Replacements = append(chunk.Replacements, Replacement(edit))
	}
	return chunk
}

// ToOriginal maps a byte offset in Text to one in the whole original text.
// An offset inside a replacement gives the start of what it replaced.
func (r *Rewritten) ToOriginal(offset int) int { return r.result.ToOriginal(offset) }

// ToRewritten maps a byte offset in the whole original text to one in Text.
// An offset inside a replaced mention gives the start of its replacement, and one outside the chunk its nearer end.
func (r *Rewritten) ToRewritten(offset int) int { return r.result.ToRewritten(offset) }
