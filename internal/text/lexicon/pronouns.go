package lexicon

// A Pronoun is what one says of its entity.
type Pronoun struct {
	Person Person
	// The kinds of thing that one of the third person can stand for. With none, it can stand for any.
	Masculine, Feminine, Neuter, Plural bool
	Reflexive, Demonstrative            bool
}

// A Person sorts the pronouns by how their meaning depends on who speaks. Saved models depend on these numbers.
type Person int32

// The persons.
const (
	Third Person = iota
	FirstSingular
	FirstPlural
	Second
	NumPersons = 4
)

func (l *Lexicon) addPronouns() {
	add := func(words []string, change func(*Pronoun)) {
		l.update(words, func(e *entry) {
			e.classes |= pronoun
			change(&e.Pronoun)
		})
	}
	add(l.file.FirstSingular, func(p *Pronoun) { p.Person = FirstSingular })
	add(l.file.FirstPlural, func(p *Pronoun) { p.Person = FirstPlural })
	add(l.file.Second, func(p *Pronoun) { p.Person = Second })
	add(l.file.Masculine, func(p *Pronoun) { p.Masculine = true })
	add(l.file.Feminine, func(p *Pronoun) { p.Feminine = true })
	add(l.file.Neuter, func(p *Pronoun) { p.Neuter = true })
	add(l.file.Plural, func(p *Pronoun) { p.Plural = true })
	add(l.file.Reflexives, func(p *Pronoun) { p.Reflexive = true })
	add(l.file.Demonstratives, func(p *Pronoun) { p.Demonstrative = true })
}

// Pronoun looks up a whole mention.
func (l *Lexicon) Pronoun(mention string) (_ Pronoun, ok bool) {
	e := l.entries[fold(mention)]
	return e.Pronoun, e.classes&pronoun != 0
}
