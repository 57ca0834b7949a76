package coref

import (
	"context"
	"errors"
	"sort"
	"strings"
)

// How much of a conversation is read for its last turn. A question can go back ten turns for its topic, so reading
// fewer costs replacements.
const (
	leastTurns    = 3 // however long: a question, its answer and the follow-up
	mostTurns     = 12
	mostTurnBytes = 6000
)

// RewriteLastTurn returns the last turn of a conversation with its pronouns replaced, so that a follow-up question can be
// searched for. It looks only at the turns that [Input.LastTurn] has the model read, so its cost does not grow with the
// conversation. Pass the turns as they were said, the assistant's too. For the entities and offsets, use [Input.LastTurn].
func (r *Resolver) RewriteLastTurn(ctx context.Context, turns []Turn, options RewriteOptions) (string, error) {
	if len(turns) == 0 {
		return "", errors.New("the conversation has no turns")
	}
	input := Conversation(turns[firstTurnRead(len(turns), func(i int) int { return len(turns[i].Text) }):]...)
	input.LastTurn = true
	doc, err := r.ResolveInput(ctx, input)
	if err != nil {
		return "", err
	}
	return doc.Rewrite(options).Text, nil
}

// firstTurnRead takes the number of turns, and the bytes of each.
func firstTurnRead(turns int, size func(turn int) int) (first int) {
	bytes := 0
	for first = turns; first > max(0, turns-mostTurns); first-- {
		if bytes += size(first - 1); bytes > mostTurnBytes && turns-first >= leastTurns {
			break
		}
	}
	return first
}

// toRead returns the document with only those words that the model is to read. It notes where the last turn is, if the
// input asks for that.
func (v view) toRead(input Input) (view, error) {
	if !input.LastTurn {
		return v, nil
	}
	if v.markup == Mail {
		return view{}, errors.New("a mail has no last turn to rewrite, as its newest words come first")
	}
	turns := givenTurns(input.turns, v.source)
	if turns == nil {
		turns = v.foundTurns()
	}
	v.LastTurn = &turns[len(turns)-1]
	start := turns[firstTurnRead(len(turns), func(i int) int { return turns[i].Len() })].Start
	first := sort.Search(len(v.Words), func(i int) bool { return v.sourceRange(v.Words[i]).End > start })

	v.Document = new(*v.Document)
	if v.Words = v.Words[first:]; v.Speakers != nil {
		v.Speakers = v.Speakers[first:]
	}
	return v, nil
}

// givenTurns returns the places of a [Conversation]'s turns, or nil if the text is no longer theirs.
func givenTurns(turns []Turn, text string) (places []Range) {
	at := 0
	for i, turn := range turns {
		end := at + len(turn.Text)
		if end > len(text) || text[at:end] != turn.Text || i == len(turns)-1 && end < len(text) {
			return nil
		}
		places, at = append(places, Range{Start: at, End: end}), end+len("\n")
	}
	return places
}

// foundTurns returns the places of one or more turns in the user's text, without their labels.
func (v view) foundTurns() []Range {
	var turns []Range
	for i, word := range v.Words {
		if place := v.sourceRange(word); i == 0 || v.opensTurn(i) {
			turns = append(turns, place)
		} else {
			turns[len(turns)-1].End = place.End
		}
	}
	if turns == nil {
		return []Range{{}}
	}
	if last := &turns[len(turns)-1]; v.markup != HTML { // Emphasis and code at its ends are no words, but part of it.
		last.Start = len(strings.TrimRight(v.source[:last.Start], "*_`["))
		last.End += len(strings.TrimSuffix(strings.TrimRight(v.source[last.End:], " \t\r\n"), "</v>"))
	}
	return turns
}

// opensTurn goes by a chat's labels, else by the speakers that were given, else by the lines. It takes any word but the first.
func (v view) opensTurn(word int) bool {
	before, own := v.Words[word-1], v.Words[word]
	switch {
	case v.prose.Turns != nil:
		return v.prose.TurnAt(before.Start) != v.prose.TurnAt(own.Start)
	case v.Speakers != nil && v.Speakers[word-1] != v.Speakers[word]:
		return true
	}
	return strings.ContainsAny(v.Text[before.End:own.Start], "\r\n")
}

// textRead returns the part of the text that toRead has left the words of.
func (d *Document) textRead() string {
	if d.LastTurn == nil || len(d.Words) == 0 {
		return d.Text
	}
	return d.Text[d.Words[0].Start:]
}

// withResults gives a document what was found in the part that was read, which is its end.
func (v view) withResults(part view) view {
	unread, words, speakers := len(v.Words)-len(part.Words), v.Words, v.Speakers
	v.Document = new(*part.Document)
	v.Words, v.Speakers = words, speakers
	for _, entity := range v.Entities {
		for i := range entity.Mentions {
			entity.Mentions[i].FirstWord += unread
			entity.Mentions[i].LastWord += unread
		}
	}
	return v
}
