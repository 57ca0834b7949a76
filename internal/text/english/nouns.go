package english

import "strings"

var (
	masculineTitles = SetOf("mr mister sir lord king prince duke earl baron count emperor pope father brother uncle monsieur herr señor sheikh")
	feminineTitles  = SetOf(`mrs ms miss madam madame mme dame lady queen princess duchess baroness countess empress mother sister aunt
		mademoiselle frau señora`)
	otherTitles = SetOf(`dr doctor prof professor president senator sen governor gov mayor judge justice minister secretary chancellor
		general gen colonel col major captain capt lieutenant lt sergeant sgt admiral officer inspector detective
		rev reverend bishop rabbi imam master chief coach rep representative speaker nurse mx`)

	masculineNouns = union(masculineTitles, SetOf(`man men boy guy gentleman lad fellow husband son nephew dad daddy papa grandfather
		grandpa grandson stepfather stepson boyfriend groom bridegroom fiancé widower bachelor monk waiter businessman
		policeman fireman salesman postman fisherman spokesman congressman landlord headmaster`))
	feminineNouns = union(feminineTitles, SetOf(`woman women girl gal lass wife daughter niece mom mum mommy mummy mama mamma grandmother
		grandma granny granddaughter stepmother stepdaughter girlfriend bride fiancée widow maid maiden nun waitress actress
		hostess stewardess governess mistress goddess heiress heroine seamstress landlady headmistress ballerina`))
	personNouns = SetOf(`person adult teenager student pupil teacher doctor nurse patient lawyer attorney judge author writer poet artist
		singer musician dancer actor cook chef farmer pilot driver soldier officer guard clerk secretary assistant employee
		worker colleague boss owner founder leader president senator governor mayor minister professor scientist researcher
		engineer developer designer architect journalist reporter historian politician priest friend neighbour neighbor
		cousin parent spouse sibling stranger guest visitor tourist passenger customer tenant resident citizen voter applicant
		witness victim suspect defendant plaintiff dentist surgeon physician mechanic plumber librarian accountant ceo
		someone somebody`)
	// groupNouns are singular, but take "they" too.
	groupNouns = SetOf(`administration agency airline army association audience authority band bank board brand business cabinet cast
		charity choir church city class club college commission committee community company congress corporation council
		country couple court crew crowd department duo enemy faculty family firm fleet flock force foundation gang generation
		government group herd hospital hotel household industry institute institution jury library majority management
		media ministry minority museum nation navy network office opposition orchestra organisation organization pair panel
		parliament party population press public restaurant school senate shop side society squad staff startup state store
		studio team tribe trio union unit university youth child baby kid individual`)
	// eitherNumber holds nouns whose ending does not tell.
	eitherNumber = SetOf(`aircraft alias atlas barracks bias canvas chaos corps cosmos crossroads data deer diabetes ethos fish gas
		headquarters herpes kudos lens means measles news offspring pancreas personnel rabies series sheep species thanks
		whereabouts works yes clergy folk livestock bacteria criteria phenomena alumni fungi stimuli larvae`)
)

// IsTitle reports whether a word can stand before a person's name, as "Dr." does.
func IsTitle(word string) bool {
	word = strings.TrimSuffix(word, ".")
	return masculineTitles[word] || feminineTitles[word] || otherTitles[word]
}

// GenderOf returns the gender that a noun or a title states, or none.
func GenderOf(word string) Agreement {
	switch word = strings.TrimSuffix(word, "."); {
	case masculineNouns[word]:
		return Masculine
	case feminineNouns[word], strings.HasSuffix(word, "woman"):
		return Feminine
	}
	return 0
}

// IsPluralNoun reports whether a common noun is plainly plural.
func IsPluralNoun(word string) bool {
	return IrregularPlurals[word] || HasAnySuffix(word, "smen", "women") ||
		HasPluralEnding(word) && !eitherNumber[word] && !strings.HasSuffix(word, "ics")
}

// IsPersonNoun reports whether a singular noun is known to mean a person.
func IsPersonNoun(word string) bool {
	return personNouns[word] || GenderOf(word) != 0 && word != "count"
}

// IsGroupNoun reports whether a singular noun is known to mean a body of people.
func IsGroupNoun(word string) bool { return groupNouns[word] }

// NounAgreement returns the pronouns that a common noun can take. It rules out only what it is sure of.
func NounAgreement(word string) Agreement {
	switch {
	case IsPluralNoun(word):
		return Plural
	case word == "count": // seldom the nobleman
		return Singular
	case GenderOf(word) != 0:
		return GenderOf(word)
	case personNouns[word]:
		return Gendered | Plural // "the tenant lost their key"
	case groupNouns[word], eitherNumber[word], Quantities[word], IsFunctionWord(word),
		HasAnySuffix(word, "s", "er", "or", "ist", "ian", "ant", "ient", "dent", "ee", "ive", "ed"): // It may be a person.
		return Anything
	}
	return Singular
}
