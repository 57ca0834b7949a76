package corpus_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref/corpus"
)

const typedLine = `{"tokens":["Ann","saw","Rome","today"],"clusters":[[[0,0]],[],[[2,2]],[[3,3]]],"types":["person","event","place",""]}`

func TestTypesStayWithTheirClusters(t *testing.T) {
	doc := mustRead(t, typedLine)[0]
	assert.Equal(t, []string{"person", "place", ""}, doc.Types)
	assert.Nil(t, doc.Fields)

	doc.Clusters, doc.Types = [][]corpus.Span{{{2, 2}}, {}, {{0, 0}}}, []string{"place", "event", "person"}
	text, _ := write(t, corpus.JSONL, doc)
	assert.Equal(t, []string{"place", "person"}, mustRead(t, text)[0].Types)

	doc.Types[0] = "geo-political (GPE)"
	text, _ = write(t, corpus.CoNLLU, doc)
	back := mustRead(t, text)[0]
	assert.Equal(t, [][]corpus.Span{{{0, 0}}, {{2, 2}}}, back.Clusters)
	assert.Equal(t, []string{"person", "geo_political__GPE_"}, back.Types)
}

func TestTypesMustBeOneForEachCluster(t *testing.T) {
	got := readNamed("a.jsonl", typedLine+"\n"+`{"tokens":["Ann"],"clusters":[[[0,0]]],"types":["person","place"]}`)
	require.Len(t, got.errors, 1)
	assert.Contains(t, got.errors[0], `a.jsonl:2: there are 2 "types" for 1 "clusters"`)

	doc := got.docs[0]
	doc.Clusters = doc.Clusters[:1]
	text, notes := write(t, corpus.JSONL, doc)
	assert.NotContains(t, text, "types")
	assert.Equal(t, 3, notes["entity types left out, as they are not one for each cluster"])
}

func TestTypesBesideNoClustersAreTheUsersOwn(t *testing.T) {
	doc := mustRead(t, `{"text":"Ann left.","types":["news"]}`)[0]
	assert.Nil(t, doc.Types)
	assert.JSONEq(t, `["news"]`, string(doc.Fields["types"]))
}
