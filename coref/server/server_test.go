package server

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/internal/setting"
	"lingmess/internal/testutil"
)

// story is the start of a text that the golden model knows by heart.
const story = "Mara Voss kept the lighthouse for thirty years. She painted it every spring, and its lamp never failed."

const (
	token    = "s3cret"
	patience = 5 * time.Minute // only a test that fails waits so long
)

// A site is a handler on a loopback server. Each of its answers is checked against the OpenAPI description.
type site struct {
	*handler
	t      *testing.T
	server *httptest.Server
	log    *bytes.Buffer // to be read once the server is closed
}

func newSite(t *testing.T, options Options) site { return newSiteOf(t, testutil.Golden(), options) }

func newSiteOf(t *testing.T, model string, options Options, loading ...coref.Option) site {
	r, err := coref.Load(t.Context(), model, append(loading, coref.WithThreads(1))...)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, r.Close()) })
	s := site{t: t, log: new(bytes.Buffer)}
	options.Logger = slog.New(slog.NewTextHandler(s.log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	h, err := New(r, options)
	require.NoError(t, err)
	s.handler, _ = h.(*handler)
	s.server = httptest.NewServer(h)
	t.Cleanup(s.server.Close)
	return s
}

// failingSite has a model whose weights are so large that its scores are NaN.
func failingSite(t *testing.T) site {
	dir := testutil.EditedGolden(t, func(map[string]any) {})
	path := filepath.Join(dir, "model.safetensors")
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	weights := file[8+binary.LittleEndian.Uint64(file):]
	copy(weights, bytes.Repeat([]byte{0x70}, len(weights)))
	require.NoError(t, os.WriteFile(path, file, 0o600))
	return newSiteOf(t, dir, Options{})
}

type answer struct {
	status int
	header http.Header
	body   string
}

func (a answer) field(name string) any {
	var object map[string]any
	if err := json.Unmarshal([]byte(a.body), &object); err != nil {
		return err
	}
	return object[name]
}

func (s site) request(method, path string, body io.Reader) *http.Request {
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.server.URL+path, body)
	require.NoError(s.t, err)
	if s.Token != "" {
		request.Header.Set("Authorization", "Bearer "+s.Token)
	}
	return request
}

func (s site) do(request *http.Request) answer {
	s.t.Helper()
	response, err := s.server.Client().Do(request)
	require.NoError(s.t, err)
	body, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	require.NoError(s.t, response.Body.Close())
	a := answer{response.StatusCode, response.Header, string(body)}
	checkAgainstDescription(s.t, request, a)
	return a
}

func (s site) get(path string) answer { return s.do(s.request(http.MethodGet, path, nil)) }

func (s site) post(query, body string) answer {
	s.t.Helper()
	return s.do(s.request(http.MethodPost, "/v1/resolve"+query, strings.NewReader(body)))
}

func (s site) assertRefused(a answer, status int, cause string) {
	s.t.Helper()
	assert.Equal(s.t, status, a.status, a.body)
	assert.Contains(s.t, a.field("error"), cause)
}

// metric is 0 for a series that does not exist.
func (s site) metric(series string) float64 {
	found := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(series) + ` (.*)$`).FindStringSubmatch(s.get("/metrics").body)
	if found == nil {
		return 0
	}
	value, err := strconv.ParseFloat(found[1], 64)
	require.NoError(s.t, err)
	return value
}

func (s site) await(series string, value float64) {
	s.t.Helper()
	for deadline := time.Now().Add(patience); s.metric(series) != value; time.Sleep(5 * time.Millisecond) {
		require.True(s.t, time.Now().Before(deadline), "%s never became %v", series, value)
	}
}

func bodyOf(text string) string {
	body, _ := json.Marshal(map[string]string{"text": text})
	return string(body)
}

func TestTheAnswerIsTheWritersLine(t *testing.T) {
	s := newSite(t, Options{})
	for query, options := range map[string]*coref.RewriteOptions{
		"": nil, "?rewrite=false": nil, "?rewrite=true": {}, "?rewrite&min-confidence=1": {MinConfidence: 1},
		"?rewrite=True&rewrite-style=annotate": {Style: coref.Annotate},
	} {
		for _, body := range []string{
			bodyOf(story), bodyOf(""), bodyOf("# Notes\n\n**Mara Voss** kept [the lighthouse](x).\n\n- She painted it."),
			`{"id": 7, "text": "` + story + `", "known": [{"name": "The Keeper", "aliases": ["Mara Voss"]}], "mine": [1, "<b>"]}`,
			`{"id": 8, "turns": [{"speaker": "Ana", "text": "I fixed it."}, {"speaker": "Raj", "text": "Did you?"}]}`,
		} {
			var want strings.Builder
			writer := coref.NewWriter(&want, corpus.JSONL)
			writer.Rewrite = options
			for result, err := range s.resolver.ResolveCorpus(t.Context(), corpus.ReadFrom(strings.NewReader(body), "text.jsonl"), coref.CorpusOptions{}) {
				require.NoError(t, err)
				require.NoError(t, writer.Write(result))
			}
			assert.Equal(t, want.String(), s.post(query, body).body, query)
		}
	}
	assert.Contains(t, s.post("?rewrite=true", bodyOf(story)).field("rewritten"), "Mara Voss painted")
}

func TestEachParameterSetsItsOption(t *testing.T) {
	for raw, want := range map[string]coref.RewriteOptions{
		"rewrite-first-person=1": {FirstAndSecondPerson: true}, "rewrite-all=true": {AllMentions: true},
		"rewrite-any-language": {AnyLanguage: true}, "min-confidence=0": {MinConfidence: coref.AnyConfidence},
	} {
		var got query
		require.NoError(t, got.resolveParameters().parse(raw))
		assert.Equal(t, want, got.rewriting)
	}
	s, page := newSite(t, Options{}), bodyOf("<p>Mara left.</p>")
	assert.Equal(t, []any{"Mara", "left", "."}, s.post("?input=html", page).field("tokens"))
	assert.Contains(t, s.post("?input=text", page).body, `"tokens":["<`)
	for query, want := range map[string]string{"?input=html": "html", "?input=text": "text"} {
		assert.Equal(t, want, s.post(query, page).header.Get("Lingmess-Input"))
	}
}

func TestAKnownEntityKeepsItsIDAndType(t *testing.T) {
	s := newSite(t, Options{})
	for id, want := range map[string]any{`"Q42"`: "Q42", `42`: 42.0} {
		entities, _ := s.post("", `{"text": "`+story+`", "known": [{"name": "Mara Voss", "type": "keeper", "id": `+id+`}]}`).field("entities").([]any)
		require.NotEmpty(t, entities)
		assert.Subset(t, entities[0], map[string]any{"full_name": "Mara Voss", "type": "keeper", "id": want})
	}
}

func TestTheLastTurnIsRewrittenAlone(t *testing.T) {
	s, body := newSite(t, Options{}), `{"turns": [{"speaker": "Ana", "text": "Hello."}, {"speaker": "Raj", "text": "Good morning."}]}`
	a := s.post("?rewrite=true&last-turn=true", body)
	assert.Equal(t, "Good morning.", a.field("rewritten"))
	assert.Equal(t, "Hello.\nGood morning.", a.field("text"))
}

func TestTheNarratorComesFromTheBodyOrElseTheURL(t *testing.T) {
	s, query := newSite(t, Options{}), "?rewrite&rewrite-first-person&narrator=Harbor+Foods"
	assert.Equal(t, "Harbor Foods pays for it.", s.post(query, bodyOf("We pay for it.")).field("rewritten"))
	assert.Equal(t, "Acme pays for it.", s.post(query, `{"text": "We pay for it.", "narrator": "Acme"}`).field("rewritten"))
}

func TestEachRequestChoosesWhetherToHaveSingletons(t *testing.T) {
	const body = `{"text": "Mara left.", "mention_spans": [[0, 4]]}`
	model := testutil.EditedGolden(t, func(config map[string]any) {
		config["lingmess"] = map[string]any{"format_version": 1, "singletons": true}
	})
	for query, want := range map[string][2]int{"": {0, 1}, "?singletons=true": {1, 1}, "?singletons=false": {0, 0}} {
		assert.Len(t, newSiteOf(t, model, Options{}).post(query, body).field("entities"), want[0], query)
		assert.Len(t, newSiteOf(t, model, Options{}, coref.WithSingletons()).post(query, body).field("entities"), want[1], query)
	}
	assert.Contains(t, newSite(t, Options{}).post("?singletons", body).header.Get("Lingmess-Warning"), "not trained to find singletons")
}

func TestJSONMayBeLaidOutInAnyWay(t *testing.T) {
	s := newSite(t, Options{})
	want := s.post("", `{"id":1,"text":"Zoë left."}`).body
	for _, body := range []string{"\ufeff" + `{"id":1,"text":"Zo\u00eb left."}`, "\r\n{\"id\": 1\r\n,\"text\"\r\n:\t\"Zo\xeb left.\"\r\n}\r\n"} {
		assert.Equal(t, want, s.post("", body).body)
	}
}

func TestABadRequestNamesItsCause(t *testing.T) {
	s := newSite(t, Options{})
	for body, cause := range map[string]string{
		``: "unexpected end of JSON input", `{"text": "a"`: "unexpected end", `{"text": 'a'}`: `invalid character '\'' looking for beginning of value, after 10 bytes`,
		`{"text": "a"} {"text": "b"}`: "after top-level value", "\x1f\x8b\x08": "not JSON in UTF-8", strings.Repeat("[", 20_000): "exceeded max depth",
		`[{"text": "a"}]`: "one JSON object", `"a"`: "one JSON object", `null`: "one JSON object",
		`{"body": "a"}`: `has no "text"`, `{"text": 5}`: `"text" must be a string`, `{"text": "a", "known": [{}]}`: `has no "name"`,
		`{"text": "a", "mention_spans": [[0, 9]]}`: "out of range", `{"turns": [{}]}`: "turn 1",
		`{"text": "a", "known": ["` + strings.Repeat("a", 10_000) + `"]}`: "a name or an alias of more than",
	} {
		a := s.post("", body)
		s.assertRefused(a, http.StatusBadRequest, cause)
		assert.NotContains(t, a.body, bodyName)
	}
	for query, cause := range map[string]string{
		"?rewrit=true": `no parameter "rewrit"`, "?rewrite=maybe": "true or false", "?rewrite&min-confidence=NaN": "from 0 to 1",
		"?rewrite-all": "need rewrite=true", "?last-turn": "need rewrite=true", "?input=csv": "one of [auto text", "?rewrite=%zz": "malformed",
	} {
		s.assertRefused(s.post(query, bodyOf(story)), http.StatusBadRequest, cause)
	}
	s.assertRefused(s.get("/v2/resolve"), http.StatusNotFound, "/v1/resolve")
	wrongMethod := s.get("/v1/resolve")
	s.assertRefused(wrongMethod, http.StatusMethodNotAllowed, "POST")
	assert.Equal(t, http.MethodPost, wrongMethod.header.Get("Allow"))
	assert.Equal(t, http.StatusOK, s.do(s.request(http.MethodHead, "/healthz", nil)).status)
}

func TestAFieldThatIsNotUsedIsNamed(t *testing.T) {
	a := newSite(t, Options{}).post("", `{"text": "Mara left.", "turns": [{"text": "Ida left."}]}`)
	assert.Contains(t, a.header.Get("Lingmess-Warning"), `"turns" not read`)
}

func TestTheTokenGuardsTextsAndMetrics(t *testing.T) {
	s := newSite(t, Options{Token: token})
	for header, right := range map[string]bool{
		"Bearer " + token: true, "bearer  " + token: true,
		"": false, "Bearer": false, token: false, "Basic " + token: false, "Bearer " + token + "x": false, "Bearer " + token[1:]: false,
	} {
		for path, route := range s.routes {
			request := s.request(route.method, path, strings.NewReader(bodyOf(story)))
			request.Header.Set("Authorization", header)
			a, want := s.do(request), http.StatusOK
			if !right && (strings.HasPrefix(path, "/v1/") || path == "/metrics") {
				want = http.StatusUnauthorized
			}
			assert.Equal(t, want, a.status, "%s with %q", path, header)
			assert.NotContains(t, a.body, token)
		}
	}
}

func TestTheLogAndTheMetricsHoldNothingThatAClientWrote(t *testing.T) {
	s := newSite(t, Options{Token: token})
	s.routes["/bug"] = route{method: http.MethodGet, serve: func(*exchange) error { panic("Quixote") }}
	s.post("", `{"id": "Quixote", "text": "Quixote left."}`)
	assert.Contains(t, s.post("", `{"Quixote": 1}`).body, "Quixote")
	assert.Contains(t, s.post("?Quixote=1", "{}").body, "Quixote")
	s.get("/Quixote")
	s.do(s.request("Quixote", "/", nil))
	s.assertRefused(s.get("/bug"), http.StatusInternalServerError, "bug")

	s.await(`lingmess_requests_total{code="500",route="/bug"}`, 1)
	for series, want := range map[string]float64{
		`lingmess_requests_total{code="200",route="/v1/resolve"}`: 1, `lingmess_requests_total{code="400",route="/v1/resolve"}`: 2,
		`lingmess_requests_total{code="404",route="other"}`: 1, `lingmess_request_duration_seconds_count{route="/v1/resolve"}`: 3,
		"lingmess_words_total": 3,
	} {
		s.await(series, want)
	}
	assert.Positive(t, s.metric("process_resident_memory_bytes"))
	assert.NotContains(t, s.get("/metrics").body, "Quixote")
	s.server.Close()
	assert.Regexp(t, `level=INFO msg=request route=/v1/resolve status=200 seconds=\S+ bytes=42 words=3 client=127.0.0.1`, s.log.String())
	assert.Regexp(t, `level=ERROR .* status=500 .* stack=`, s.log.String())
	assert.NotRegexp(t, "Quixote|"+token, s.log.String())
}

func TestConcurrentClientsGetTheirOwnAnswers(t *testing.T) {
	s := newSite(t, Options{})
	var clients sync.WaitGroup
	for i := range 16 {
		body := bodyOf(story[:len(story)-3*i])
		want := s.post("", body)
		clients.Go(func() {
			for range 10 {
				got := s.post("", body)
				assert.Equal(t, want.field("text"), got.field("text"))
				assert.Equal(t, want.field("clusters"), got.field("clusters"))
			}
		})
	}
	clients.Wait()
}

func TestNewRefusesBadOptionsAndResolvers(t *testing.T) {
	r := newSite(t, Options{}).resolver
	for name, options := range map[string]Options{
		"Token": {Token: "a b"}, "MaxBodyBytes": {MaxBodyBytes: coref.MaxTextBytes + 1}, "MaxQueue": {MaxQueue: -1}, "Timeout": {Timeout: -1},
	} {
		_, err := New(r, options)
		assert.ErrorIs(t, err, setting.ErrInvalid)
		assert.ErrorContains(t, err, name)
	}
	_, err := New(nil, Options{})
	assert.ErrorContains(t, err, "is nil")
}

func TestAModelWithNoGrammarOnlyAnnotates(t *testing.T) {
	const body, notice = `{"text": "Marie rit. Elle part."}`, "cannot be replaced"
	s := newSiteOf(t, testutil.GoldenIn(t, "fr"), Options{})
	s.assertRefused(s.post("?rewrite=true&rewrite-style=replace", body), http.StatusBadRequest, "(French), so the only rewrite-style is annotate")
	assert.Equal(t, http.StatusOK, s.post("?rewrite=true", body).status)
	assert.Contains(t, s.get("/").body, notice)
	assert.NotContains(t, newSite(t, Options{}).get("/").body, notice)
}
