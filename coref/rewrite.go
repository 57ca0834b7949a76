package coref

import (
	"cmp"
	"slices"
	"sort"

	"lingmess/internal/setting"
	"lingmess/internal/text/markup"
	"lingmess/internal/text/rewrite"
)

// The thresholds that RewriteOptions.MinConfidence has names for.
const (
	// DefaultMinConfidence is the threshold of a model that was saved with none of its own.
	DefaultMinConfidence = 0.5
	// AnyConfidence replaces all that is grammatical, however doubtful.
	AnyConfidence = setting.AnyConfidence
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
	// AllMentions also gives descriptions and short names their entity's full proper name: "the airline" becomes
	// "Norvik Air", and "Smith" "Jane Smith". Definitions and citations stay.
	AllMentions bool
	// MinConfidence leaves the mentions whose name is less sure. 0 means [Resolver.MinConfidence]; for no threshold, use
	// [AnyConfidence].
	MinConfidence float64
	Style         RewriteStyle // "" means [Replace]. A language other than English has only [Annotate].
	AnyLanguage   bool         // rewrite a document that has a ForeignLanguage too
}

// A Replacement puts Text in the place of the bytes from Start to End of the original text. They start with a mention, or
// are a further verb that follows its new subject, as "dance" does in "I sing and dance".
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
// every byte outside a replacement. Of a document that has a LastTurn, the result is that turn alone.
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
	if d.LastTurn != nil {
		return whole.Chunk(d.LastTurn.Start, d.LastTurn.End)
	}
	return whole.Chunk(0, len(d.Text))
}

// plan returns edits of the user's text.
func (v view) plan(options RewriteOptions) []rewrite.Edit {
	namer := v.language().Namer(v.Text)
	entities := v.toName(namer)
	for i, entity := range v.Entities {
		entities[i].Narrator = v.isNarrator(entity)
	}
	opts := rewrite.Options{
		FirstAndSecondPerson: options.FirstAndSecondPerson, AllMentions: options.AllMentions,
		MinConfidence: cmp.Or(options.MinConfidence, v.minConfidence, DefaultMinConfidence), Annotate: options.Style == Annotate,
	}
	return v.editsInSource(namer.Plan(entities, opts))
}

// editsInSource leaves out the edits that the user's text cannot take. A subject and its further verbs change together, or not at all.
func (v view) editsInSource(planned []rewrite.Edit) (edits []rewrite.Edit) {
	moved, refused := make([]markup.Edit, len(planned)), map[int]bool{}
	for i, edit := range planned {
		var ok bool
		if moved[i], ok = v.prose.Replace(edit.Start, edit.End, edit.Text); !ok {
			refused[edit.Start-edit.AfterSubject] = true
		}
	}
	for i, edit := range planned {
		if !refused[edit.Start-edit.AfterSubject] {
			edit.Start, edit.End, edit.Text = moved[i].Start, moved[i].End, moved[i].Text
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
		chunk.Replacements = append(chunk.Replacements, Replacement{edit.Start, edit.End, edit.Text, edit.Entity, edit.Confidence})
	}
	return chunk
}

// ToOriginal maps a byte offset in Text to one in the whole original text.
// An offset inside a replacement gives the start of what it replaced.
func (r *Rewritten) ToOriginal(offset int) int { return r.result.ToOriginal(offset) }

// ToRewritten maps a byte offset in the whole original text to one in Text.
// An offset inside a replaced mention gives the start of its replacement, and one outside the chunk its nearer end.
func (r *Rewritten) ToRewritten(offset int) int { return r.result.ToRewritten(offset) }
