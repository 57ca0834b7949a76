package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"lingmess/internal/testutil"
)

func TestAModelOfAnotherLanguageOnlyAnnotates(t *testing.T) {
	out := t.TempDir()
	train := []string{"train", "--train", testutil.Sample(), "--from", testutil.Golden(), "--max-steps", "1", "--threads", "1", "--out", out}
	assert.Contains(t, lingmess(t, "", append(train, "--language", "it")...).stderr, "give a file for it (--lexicon)")
	succeed(t, "", append(train, "--language", "nl")...)

	resolve := []string{"resolve", "--model", out, "--threads", "1", "--text", "Piet lacht."}
	assert.Empty(t, lingmess(t, "", resolve...).stderr)
	resolve = append(resolve, "--format", "text")
	got := lingmess(t, "", resolve...)
	assert.Zero(t, got.status)
	assert.Contains(t, got.stderr, "no grammar rules for the model's language (Dutch), so pronouns are annotated")
	assert.Empty(t, lingmess(t, "", append(resolve, "--rewrite-style", "annotate")...).stderr)
	got = lingmess(t, "", append(resolve, "--rewrite-style", "replace")...)
	assert.Equal(t, 2, got.status)
	assert.Contains(t, got.stderr, "the only --rewrite-style is annotate")
}

const french = "Le gardien du phare est parti parce qu'il voulait voir la mer avant la nuit, et elle est restée avec les enfants."

func TestConvertSplitsWordsByTheTextsLanguage(t *testing.T) {
	got := lingmess(t, french, "convert")
	assert.Contains(t, got.stdout, `"qu'","il"`)
	assert.Contains(t, got.stderr, "looks like French")
	assert.Equal(t, outcome{stdout: got.stdout}, lingmess(t, french, "convert", "--language", "fr"))
	assert.NotContains(t, succeed(t, french, "convert", "--language", "en"), `"qu'","il"`)
	assert.Equal(t, exitUsage, lingmess(t, french, "convert", "--language", "it").status)
}

func TestScoringFollowsTheKeysLanguage(t *testing.T) {
	labelled := func(clusters string) string {
		return writeFile(t, "a.jsonl", strings.Replace(succeed(t, french, "convert"), "{", `{"clusters": `+clusters+`,`, 1))
	}
	key, errors := labelled("[[[0, 3], [8, 8]]]"), filepath.Join(t.TempDir(), "errors.jsonl")
	succeed(t, "", "score", key, labelled("[]"), "--errors", errors)
	assert.Contains(t, readFile(t, errors), "ENT-PRON")
	succeed(t, "", "score", key, labelled("[]"), "--errors", errors, "--language", "en")
	assert.NotContains(t, readFile(t, errors), "ENT-PRON")

	assert.Contains(t, lingmess(t, "", withGolden("eval", key)...).stderr, "looks like French, which is not the model's language")
}
