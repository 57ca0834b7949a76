package corpus

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// messagesField holds a conversation as chat programs write it.
const messagesField = "messages"

// Our own name for each part of a conversation, and then those of chat programs and of their training data.
var (
	conversationFields = []string{turnsField, messagesField, "conversations", "conversation"}
	speakerFields      = []string{"speaker", "name", "role", "from"}
	wordsFields        = []string{textField, "content", "value"}
)

// conversationField names the field that holds turns, or is "".
func (o jsonObject) conversationField() string {
	for _, name := range conversationFields {
		if o.isList(name) || name == turnsField && o.has(name) {
			return name
		}
	}
	return ""
}

// isMessage reports whether a JSON value is one turn of a conversation, and cannot be a document.
func isMessage(value string) bool {
	var o jsonObject
	return json.Unmarshal([]byte(value), &o) == nil && o.has("role") && o["content"] != nil &&
		!slices.ContainsFunc([]string{textField, tokensField, sentencesField}, o.isWords)
}

func (o jsonObject) isWords(name string) bool {
	return o.has(name) && strings.ContainsRune(`["`, rune(o[name][0]))
}

// turns makes the text of a conversation. A line that has other words than its turns' keeps them.
func (o jsonObject) turns(doc *Document, notes *tally) error {
	field := o.conversationField()
	turns, others, err := o.parseTurns(field)
	hasText := o.has(textField) || doc.Tokens != nil
	switch {
	case !hasText && err != nil:
		return err
	case !hasText, err == nil && doc.Tokens == nil && len(turns) > 0 && doc.Text == joinTurns(turns):
		doc.Turns, doc.Text = turns, joinTurns(turns)
		notes.add("parts of messages not read, as they are no text", others)
	case o.isList(turnsField) && doc.Tokens == nil:
		notes.add(`lists of "turns" not read, as the line has another text`, 1)
	}
	return nil
}

// parseTurns also counts the parts of messages that are no text.
func (o jsonObject) parseTurns(field string) (turns []Turn, others int, err error) {
	const shape = `{"speaker": "...", "text": "..."} or {"role": "...", "content": "..."}`
	if field == "" {
		return nil, 0, nil
	}
	var entries []jsonObject
	if err := o.decode(field, &entries, "a list of turns such as "+shape); err != nil {
		return nil, 0, err
	}
	turns = make([]Turn, len(entries))
	for i, entry := range entries {
		text, skipped, ok := entry.said()
		if !ok {
			return nil, 0, fmt.Errorf(`turn %d has no "text" that is a string: a turn is %s`, i+1, shape)
		}
		turns[i].Text, others = text, others+skipped
		if at := slices.IndexFunc(speakerFields, entry.has); at >= 0 {
			name := speakerFields[at]
			if strings.ContainsRune("[{", rune(entry[name][0])) {
				return nil, 0, fmt.Errorf("the %q of turn %d must be a name", name, i+1)
			}
			turns[i].Speaker = label(entry[name])
		}
	}
	return turns, others, nil
}

// said returns the words of a turn. A chat program's may be a list of parts, of which others are images and the like,
// and a call of a tool has none.
func (o jsonObject) said() (text string, others int, ok bool) {
	at := slices.IndexFunc(wordsFields, o.has)
	if at < 0 {
		return "", 0, o["content"] != nil || o.has("tool_calls")
	}
	value := o[wordsFields[at]]
	if json.Unmarshal(value, &text) == nil {
		return text, 0, true
	}
	var parts []struct{ Text *string }
	if json.Unmarshal(value, &parts) != nil {
		return "", 0, false
	}
	var texts []string
	for _, part := range parts {
		if part.Text != nil {
			texts = append(texts, *part.Text)
		}
	}
	return strings.Join(texts, "\n"), len(parts) - len(texts), true
}

func joinTurns(turns []Turn) string {
	texts := make([]string, len(turns))
	for i, turn := range turns {
		texts[i] = turn.Text
	}
	return strings.Join(texts, "\n")
}
