package coref

import (
	"cmp"
	"encoding/json"
	"math"
	"strings"

	"lingmess/internal/text/chunk"
	"lingmess/internal/text/rewrite"
)

// DefaultMaxWords is the size of a chunk unless [ChunkOptions] give another. It fits an embedding model that reads 512 subwords.
const DefaultMaxWords = 200

// ChunkOptions say how a document is cut. The zero value gives chunks of up to [DefaultMaxWords].
type ChunkOptions struct {
	// MaxWords bounds the words of a chunk's Text, counted between spaces. The tags of HTML do not count.
	MaxWords int
	// MaxSentences, if above 0, bounds its sentences too. A code block counts as one, and so does a row of short cells.
	MaxSentences int
	// Title is the first of each chunk's headings. Without it, that is the title that the text itself has.
	// A title or a heading of over 500 bytes is not repeated in the chunks.
	Title string

	MinConfidence float64 // as in [RewriteOptions]
	AnyLanguage   bool    // as in [RewriteOptions]
}

// A Chunk is a piece of a document for a search index.
type Chunk struct {
	Text       string // Document.Text[Start:End]
	Start, End int    // in bytes
	// Headings are the title and then the headings above the chunk, from the outermost.
	Headings []string
	// Entities are those that it is likely to mention, as indices into Document.Entities, in the order of their first
	// mentions here. One that has only pronouns for a name is left out.
	Entities []int
	// Standalone is what to index, embed or show: a line of headings, and then the chunk as plain text. Where that
	// lacks an entity's full name, one mention gets it: "Jane Smith" for "she" or "Smith", and "the film [Jaws]".
	// With no headings, a later part of a paragraph is headed by that paragraph's first entity.
	Standalone string
}

// Chunks cuts a document between sentences. A paragraph, a turn, a table or a code block that fits a chunk
// stays whole, and a sentence is cut only if it alone passes the limit. No chunk crosses a heading, and each word of
// the prose and of the code blocks is in the Text of one chunk, or else in Headings.
//
// Like [Document.Rewrite], it also works on entities that a caller has changed or made.
func (d *Document) Chunks(options ChunkOptions) []Chunk {
	v, limits := d.inProse(), chunk.Limits{Words: DefaultMaxWords, Sentences: math.MaxInt}
	if options.MaxWords > 0 {
		limits.Words = options.MaxWords
	}
	if options.MaxSentences > 0 {
		limits.Sentences = options.MaxSentences
	}
	source := chunk.Document{
		Source: d.Text, Kind: d.Markup, Prose: v.prose, Words: v.Words, Speakers: d.Speakers, Lexicon: d.language().Lexicon(), Title: options.Title,
	}
	if len(d.Words) == 0 {
		source.Words = d.language().Split(v.Text)
	}
	cut := chunk.Cut(source, limits)

	parts := make([]Range, len(cut))
	for i, c := range cut {
		parts[i] = c.Prose
	}
	var edits []rewrite.Edit
	namer, minConfidence := v.language().Namer(v.Text), cmp.Or(options.MinConfidence, d.minConfidence, DefaultMinConfidence)
	entities := v.toName(namer)
	rewrites := d.ForeignLanguage == "" || options.AnyLanguage
	if rewrites {
		edits = namer.Introduce(entities, minConfidence, parts, func(edit rewrite.Edit) bool {
			_, ok := v.prose.Replace(edit.Start, edit.End, edit.Text)
			return ok
		})
	}

	chunks, mentioned := make([]Chunk, len(cut)), v.likelyMentions(namer, entities, minConfidence)
	for i, c := range cut {
		topic := ""
		if entity, ok := mentioned.Topic(c); ok && rewrites {
			topic = cmp.Or(d.Entities[entity].FullName, d.Entities[entity].Name)
		}
		chunks[i] = Chunk{c.In(d.Text), c.Start, c.End, c.Headings, mentioned.Entities(c), c.Standalone(v.Text, edits, topic)}
	}
	return chunks
}

// Chunks is [Document.Chunks], with the source's field "title" for a title that the options do not give.
func (r Result) Chunks(options ChunkOptions) []Chunk {
	for _, field := range []string{"title", "Title"} { // A spreadsheet's columns have capitals.
		if strings.TrimSpace(options.Title) == "" {
			_ = json.Unmarshal(r.source().Fields[field], &options.Title) // What is no string is no title.
		}
	}
	return r.Document.Chunks(options)
}

// toName returns the entities as the rewriter takes them.
func (v view) toName(namer rewrite.Namer) []rewrite.Entity {
	entities := make([]rewrite.Entity, len(v.Entities))
	for i, entity := range v.Entities {
		entities[i] = rewrite.Entity{Mentions: v.places(entity), Narrator: v.isNarrator(entity)}
		if v.hasGivenName(namer, entity, entities[i].Mentions) {
			entities[i].Name = entity.Name
		}
	}
	return entities
}

// likelyMentions leaves out the entities that have only pronouns.
func (v view) likelyMentions(namer rewrite.Namer, entities []rewrite.Entity, minConfidence float64) chunk.Mentions {
	var all []chunk.Mention
	for i, entity := range entities {
		if entity.Name == "" && namer.IsPronoun(v.Entities[i].Name) {
			continue
		}
		for _, m := range entity.Mentions {
			if m.Confidence >= minConfidence {
				all = append(all, chunk.Mention{Start: m.Start, Entity: i})
			}
		}
	}
	return chunk.Sorted(all)
}
