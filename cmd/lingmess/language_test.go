package main

import (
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
