// Package lexicon holds a language as data: its pronouns, the word lists of the cues, and how its words are split and
// quoted. The folder languages has a file for each language that ships, and docs/training.md describes the keys.
//
// A model saves its lexicon, so a shipped file can be improved without changing any model. The exception is en.json,
// which stands for every model that saved none: it must never change.
package lexicon
