package rewrite_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"lingmess/internal/text/rewrite"
)

// parse reads a text whose mentions are marked: [entity 0], {entity 1}, <entity 2>.
func parse(marked string) (string, []rewrite.Entity) {
	var text []byte
	var open []int
	entities := make([]rewrite.Entity, 3)
	for _, b := range []byte(marked) {
		if strings.IndexByte("[{<", b) >= 0 {
			open = append(open, len(text))
		} else if e := strings.IndexByte("]}>", b); e >= 0 {
			entities[e].Mentions = append(entities[e].Mentions, rewrite.Mention{Start: open[len(open)-1], End: len(text)})
			open = open[:len(open)-1]
		} else {
			text = append(text, b)
		}
	}
	return string(text), entities
}

func rewritten(text string, entities []rewrite.Entity, opts rewrite.Options) string {
	return rewrite.Apply(text, rewrite.Plan(text, entities, opts), 0, len(text)).Text
}

// check takes pairs of a marked text and its result; "" says that the text stays as it is.
// Each pair must hold with curly apostrophes too.
func check(t *testing.T, opts rewrite.Options, pairs ...string) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		for _, apostrophe := range []string{"'", "’"} {
			text, entities := parse(strings.ReplaceAll(pairs[i], "'", apostrophe))
			want := pairs[i+1]
			if want == "" {
				want = text
			} else if strings.Contains(pairs[i], "'") {
				want = strings.ReplaceAll(want, "'", apostrophe)
			}
			if !assert.Equal(t, want, rewritten(text, entities, opts)) {
				break
			}
		}
	}
}

func TestPronouns(t *testing.T) {
	check(t, rewrite.Options{},
		"[Omar] sold [his] bike.", "Omar sold Omar's bike.",
		"[Ines] smiled. [Her] aunt hugged [her].", "Ines smiled. Ines's aunt hugged Ines.",
		"[The twins] lost [their] keys.", "The twins lost the twins' keys.",
		"[The lamp] fell. [It]'s broken.", "The lamp fell. The lamp is broken.",
		"Before [she] left, [Priya] called.", "Before Priya left, Priya called.",
		"[Lena] hurt [herself].", "",
		"[Tom] met {[his] sister}. {She} waved.", "Tom met Tom's sister. Tom's sister waved.",

		"Sales [grew]. [It] was a relief.", "",
		"[She] lost [her] hat.", "",
		"[Every cook] has [his] knife.", "",
		"[Ada] said, \"[I] know [my] way.\"", "",
		"[The plan] failed. [That] was bad.", "",
		"[Ada] came. Ask if [he] or [she] knows, [he] / [she], s/[he] or a [she]-wolf.", "",
		"[The lamp] is new, isn't [it]?", "",
		"[Ada] left--[she] had to.", "Ada left--Ada had to.",
	)
}

func TestPossessives(t *testing.T) {
	check(t, rewrite.Options{},
		"[Omar] says it is [his], {Ada} that it is {hers}.", "Omar says it is Omar's, Ada that it is Ada's.",
		"[Lee & Sons] lost [its] way.", "Lee & Sons lost Lee & Sons' way.",
		"[The children] lost [theirs].", "The children lost the children's.",
		"[The bus] lost [its] way.", "The bus lost the bus's way.",
		"[The United States] kept [its] word.", "The United States kept the United States' word.",
		"[Tom and Ines] lost [their] way.", "Tom and Ines lost Tom and Ines's way.",
		"[Ada's] dog bit [her] and [her] son.", "Ada's dog bit Ada and Ada's son.",
		"[The twins'] dog bit [them].", "The twins' dog bit the twins.",
		"[Gino's] is shut. [It] lost [its] cook.", "Gino's is shut. Gino's lost Gino's cook.",
	)
}

func TestHer(t *testing.T) {
	for _, want := range []string{
		"I saw Ada.", "I saw Ada's dog.", "I gave Ada a book.", "I gave Ada flowers.", "I gave Ada's book to Tom.",
		"I gave Ada's aunt a book.", "I told Ada that.", "I told Ada's mother.", "I made Ada laugh.", "I let Ada go home.",
		"I made Ada happy.", "I made Ada's bed.", "I saw Ada running.", "I love Ada dearly.", "I love Ada's lovely hat.",
		"I love Ada's family.", "I thank Ada very much.", "It is Ada's very own.", "It is Ada's only son.",
		"I called Ada back.", "I rubbed Ada's back.", "I see Ada every day.", "I watch Ada's every move.",
		"The man beside Ada smiled.", "I read Ada's will.", "Meeting Ada will help.", `I met Ada's "friend".`,
		"I met Ada yesterday.", "I met Ada last night.", "I read Ada's last book.", "I met Ada's\nson.",
		"I saw Ada's well-worn coat.", "I saw Ada's 3 dogs.",
	} {
		marked := strings.NewReplacer("Ada's", "[her]", "Ada", "[her]").Replace(want)
		check(t, rewrite.Options{}, "[Ada] came. "+marked, "Ada came. "+want)
	}
	check(t, rewrite.Options{}, "[Ada] came. I sent {[her] letters}.", "Ada came. I sent Ada's letters.")
}

func TestContractions(t *testing.T) {
	for short, long := range map[string]string{
		"'s late": "is late", "'s been ill": "has been ill", "'s never seen it": "has never seen it",
		"'s lost weight": "has lost weight", "'s lost.": "is lost.", "'s got to go": "has got to go",
		"'s loved by all": "is loved by all", "'s called the boss": "is called the boss", "'s going home": "is going home",
		"'d go": "would go", "'d already gone": "had already gone", "'d better go": "had better go",
		"'d need it": "would need it", "'d've gone": "would have gone", "'ll go": "will go", " 's late": "is late",
		"s late": "is late",
	} {
		check(t, rewrite.Options{}, "[Omar] called. [He]"+short, "Omar called. Omar "+long)
	}
	check(t, rewrite.Options{},
		"[The twins] say [they]'re sure [they]'ve won.", "The twins say the twins are sure the twins have won.",
		"[Omar] says '[he]' sadly.", "Omar says 'Omar' sadly.",
	)
}

func TestAgreement(t *testing.T) {
	check(t, rewrite.Options{},
		"[Sam] says [they] are late, [they]'re sorry and [they] really want [their] tea.",
		"Sam says they are late, they're sorry and they really want Sam's tea.",
		"[Sam] says [they] left and [they] will call. Do [they] know?", "Sam says Sam left and Sam will call. Do they know?",
		"[A group of cooks] came. [They] are here.", "A group of cooks came. They are here.",
		"[Two of the cooks] came. [They] are here.", "Two of the cooks came. Two of the cooks are here.",
	)
	check(t, rewrite.Options{FirstAndSecondPerson: true},
		"[Ada]: [I]'m sure [I] don't know. [I] never try. Ask [me].", "Ada: Ada is sure Ada doesn't know. Ada never tries. Ask Ada.",
		"[The cook] said that [I] have [my] doubts. [I] left.", "The cook said that the cook has the cook's doubts. The cook left.",
		"[Ada], if [you] like it [I] gave [you] money. Can [you] go? Are [you] well?",
		"Ada, if Ada likes it Ada gave Ada money. Can Ada go? Are you well?",
		"[Ada] wrote: Tom and [I] are here.", "Ada wrote: Tom and Ada are here.",
		"[The twins] said [we] are here, let['s] go.", "The twins said the twins are here, let's go.",
	)
}

func TestCapitals(t *testing.T) {
	check(t, rewrite.Options{},
		"I met [the cook]. \"[She] is kind.\"", "I met the cook. \"The cook is kind.\"",
		"[A man] came. [He] sat, and I fed [him].", "A man came. The man sat, and I fed the man.",
		"[A few men] came. I fed [them].", "A few men came. I fed the men.",
		"[Dogs] bark. I like [them].", "Dogs bark. I like dogs.",
		"[Fresh bread] is good if fresh. I like [it].", "Fresh bread is good if fresh. I like fresh bread.",
		"[Will] says [he] will.", "Will says Will will.",
		"I saw [The Hague] and liked [it].", "I saw The Hague and liked The Hague.",
		"I like [eBay]. [It] is big.", "I like eBay. eBay is big.",
		"[NASA] lost [its] way.", "NASA lost NASA's way.",
		"I met [élan's owner]. [He] sat.", "I met élan's owner. Élan's owner sat.",
	)
}

func TestNamesInsideNames(t *testing.T) {
	check(t, rewrite.Options{},
		"[The cook] sat. {[Her] son} and <{his} dog> came. I fed <it>.",
		"The cook sat. The cook's son and the cook's son's dog came. I fed the cook's son's dog.",
		"[The owner of [his] dog] sat. [He] ate.", "The owner of his dog sat. The owner of his dog ate.",
		"[The man who lost [his] hat] sat. [He] ate.", "The man who lost the man's hat sat. The man ate.",
		"[{His} wife] met {[her] husband}. [She] smiled.", "His wife met her husband. His wife smiled.",
		"[My aunt] sat. I fed [her].", "My aunt sat. I fed my aunt.",
	)
}

func TestALongChainOfNamesStaysSmall(t *testing.T) {
	const link = "his and his son, "
	text := "Omar, " + strings.Repeat(link, 200)
	entities := []rewrite.Entity{{Mentions: []rewrite.Mention{{Start: 0, End: 4}}}}
	for at := len("Omar, "); at < len(text); at += len(link) {
		last := &entities[len(entities)-1].Mentions
		*last = append(*last, rewrite.Mention{Start: at, End: at + 3}, rewrite.Mention{Start: at + 8, End: at + 11})
		entities = append(entities, rewrite.Entity{Mentions: []rewrite.Mention{{Start: at, End: at + 15}}})
	}
	got := rewritten(text, entities, rewrite.Options{})
	assert.Contains(t, got, "Omar's and Omar's son's and Omar's and Omar's son's son")
	assert.Less(t, len(got), 30*len(text))
}

func TestMinConfidence(t *testing.T) {
	text, entities := parse("Before [she] left, [Priya] took [her] hat and [her] coat.")
	for i, confidence := range []float64{0.8, 1, 0.4, 0.9} {
		entities[0].Mentions[i].Confidence = confidence
	}
	assert.Equal(t, "Before Priya left, Priya took her hat and Priya's coat.", rewritten(text, entities, rewrite.Options{MinConfidence: 0.8}))
	assert.Equal(t, "Before she left, Priya took her hat and Priya's coat.", rewritten(text, entities, rewrite.Options{MinConfidence: 0.9}))
}

func TestALoneNounIsToldFromAVerb(t *testing.T) {
	for _, marked := range []string{
		"What is [gout]?", "What's [gout]?", "Does [gout] hurt?", "How long does [gout] last?", "How bad is [gout]?", "What causes [gout]?",
		"Explain [gout].", "I have [gout].", "What is [sleep]?", "Tell me about [fracking].",
	} {
		noun := marked[strings.Index(marked, "[")+1 : strings.Index(marked, "]")]
		check(t, rewrite.Options{}, marked+" Is [it] rare?", strings.NewReplacer("[", "", "]", "").Replace(marked)+" Is "+noun+" rare?")
	}
	for _, marked := range []string{
		"Prices [rise].", "Why did they [resign]?", "Don't [panic].", "Who will [resign]?", "She is [swimming].", "What is [needed]?", "The firm [expands].",
		"We want to [swim].",
	} {
		check(t, rewrite.Options{}, marked+" Is [it] rare?", "")
	}
}
