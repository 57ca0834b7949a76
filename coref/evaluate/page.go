package evaluate

import (
	_ "embed" // for the page's files
	"html/template"
	"io"
	"slices"

	"lingmess/coref/corpus"
	"lingmess/internal/webpage"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS template.CSS
	//go:embed page.js
	pageJS template.JS

	// Users' text reaches the page only as JSON, which the template escapes, and the script writes it only as text.
	page = template.Must(template.New("page").Parse(pageHTML))
)

// WritePage writes the errors as one web page that needs no other file, with the key and the response side by side.
func (a *Analysis) WritePage(w io.Writer) error {
	data := pageData{CoNLL: a.Report().CoNLL, Kinds: a.ByKind(), Documents: []pageDocument{}}
	for _, d := range a.worstFirst() {
		alone := Analysis{documents: []*document{d}, dropSingletons: a.dropSingletons}
		data.Documents = append(data.Documents, d.forPage(alone.ByKind()))
	}
	return page.Execute(w, map[string]any{"Head": webpage.NewHead(pageCSS, webpage.PairTypes, pageJS), "Data": data})
}

// pageData is what page.js reads.
type pageData struct {
	CoNLL     float64        `json:"conll"`
	Kinds     []KindSum      `json:"kinds"`
	Documents []pageDocument `json:"documents"`
}

type pageDocument struct {
	Name     string      `json:"name"`
	CoNLL    float64     `json:"conll"`
	Kinds    []KindSum   `json:"kinds"`
	Words    []string    `json:"words"`
	Ends     []int       `json:"ends"`
	Key      []pageMark  `json:"key"`
	Response []pageMark  `json:"response"`
	Errors   []pageError `json:"errors"`
}

// A pageMark is a mention on one side.
type pageMark struct {
	Mention int         `json:"mention"` // the same on both sides
	Entity  int         `json:"entity"`  // its number
	Span    corpus.Span `json:"span"`
	// Runs are its words, if they are not the whole span: several runs, or none for a zero.
	Runs []corpus.Span `json:"runs,omitzero"`
}

type pageError struct {
	Error
	At int `json:"at"` // the Mention of its marks
}

func (d *document) forPage(kinds []KindSum) pageDocument {
	p := pageDocument{d.key, d.counts.Result().CoNLL, kinds, append([]string{}, d.words...), d.ends, []pageMark{}, []pageMark{}, []pageError{}}
	keyNumbers, responseNumbers := d.numberEntities()
	for i, m := range d.mentions {
		if m.key.exists() {
			p.Key = append(p.Key, markOf(i, m.key, keyNumbers))
		}
		if m.response.exists() {
			p.Response = append(p.Response, markOf(i, m.response, responseNumbers))
		}
	}
	for i, e := range slices.Collect(d.errors()) {
		e.Sentence = "" // The page has the words.
		if e.Expected != nil {
			e.Expected.Sentence = ""
		}
		for _, partner := range []*Partner{e.Chosen, e.True, e.Anaphor} {
			if partner != nil {
				partner.Sentence = ""
			}
		}
		p.Errors = append(p.Errors, pageError{e, d.faults[i].mention})
	}
	return p
}

func markOf(index int, r reading, numbers map[int]int) pageMark {
	mark := pageMark{Mention: index, Entity: numbers[r.entity], Span: r.Span}
	if len(r.Words) != 1 {
		mark.Runs = append([]corpus.Span{}, r.Words...)
	}
	return mark
}

// numberEntities counts the key's entities from 1, in the order of the text. One of the response has the number of the
// key's if each is the other's largest part, and otherwise a number that the key lacks.
func (d *document) numberEntities() (key, response map[int]int) {
	key, response = map[int]int{}, map[int]int{}
	for _, m := range d.mentions {
		if m.key.exists() && key[m.key.entity] == 0 {
			key[m.key.entity] = len(key) + 1
		}
	}
	ofKey, ofResponse := d.largestParts()
	last := len(key)
	for _, m := range d.mentions {
		entity := m.response.entity
		if entity == none || response[entity] != 0 {
			continue
		}
		if k, ok := ofResponse[entity]; ok && ofKey[k] == entity {
			response[entity] = key[k]
		} else {
			last++
			response[entity] = last
		}
	}
	return key, response
}
