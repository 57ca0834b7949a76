package server

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// strictDescription forbids any field that the description does not name, and does not say may be passed through.
var strictDescription = sync.OnceValues(func() (*openapi3.T, error) {
	api, err := openapi3.NewLoader().LoadFromData(description)
	if err != nil {
		return nil, err
	}
	for _, schema := range api.Components.Schemas {
		if schema.Value.AdditionalProperties.Has == nil {
			schema.Value.AdditionalProperties.Has = new(false)
		}
	}
	return api, nil
})

func described(t *testing.T) *openapi3.T {
	api, err := strictDescription()
	require.NoError(t, err)
	return api
}

// checkAgainstDescription wants the status to be listed, with the answer's headers and body.
func checkAgainstDescription(t *testing.T, request *http.Request, a answer) {
	t.Helper()
	api := described(t)
	path := api.Paths.Value(request.URL.Path)
	if path == nil || path.Operations()[request.Method] == nil {
		return
	}
	route := &routers.Route{Spec: api, Operation: path.Operations()[request.Method]}
	assert.NoError(t, openapi3filter.ValidateResponse(t.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, Route: route},
		Status:                 a.status, Header: a.header, Body: io.NopCloser(strings.NewReader(a.body)),
		Options: &openapi3filter.Options{IncludeResponseStatus: true},
	}))
}

func TestTheDescriptionHasTheHandlersRoutesAndParameters(t *testing.T) {
	s, api := newSite(t, Options{}), described(t)
	require.NoError(t, api.Validate(t.Context()))
	assert.Equal(t, string(description), s.get("/openapi.json").body)
	require.ElementsMatch(t, slices.Collect(maps.Keys(s.routes)), api.Paths.InMatchingOrder())
	for path, route := range s.routes {
		operations := api.Paths.Value(path).Operations()
		require.Equal(t, []string{route.method}, slices.Collect(maps.Keys(operations)))
		assert.Equal(t, route.secret, operations[route.method].Security != nil, path)
	}

	for path, parameters := range map[string]parameters{"/v1/resolve": new(query).resolveParameters(), "/v1/chunk": new(query).chunkParameters()} {
		for _, parameter := range api.Paths.Value(path).Post.Parameters {
			name, schema := parameter.Value.Name, parameter.Value.Schema.Value
			require.Contains(t, parameters, name)
			isText := schema.Type.Is("string") && schema.Enum == nil
			assert.Equal(t, isText || schema.Type.Is("boolean"), parameters[name]("false") == nil, name)
			assert.Equal(t, isText || schema.Type.Is("number"), parameters[name]("0.5") == nil, name)
			assert.Equal(t, isText || schema.Type.Is("integer"), parameters[name]("2") == nil, name)
			for _, value := range schema.Enum {
				assert.NoError(t, parameters[name](fmt.Sprint(value)))
			}
			delete(parameters, name)
		}
		assert.Empty(t, parameters)
	}
}

func TestTheDescriptionHasExactlyTheFieldsOfAResult(t *testing.T) {
	s, api := newSite(t, Options{}), described(t)
	bodies := []string{
		bodyOf(story), `{"text": "Ida left.", "tokens": ["Mara", "left"]}`,
		bodyOf(strings.Repeat("La guardiana del faro pintaba la torre todas las primaveras, y su hermano venía a verla con dos cabras. ", 3)),
	}
	for _, example := range api.Paths.Value("/v1/resolve").Post.RequestBody.Value.Content.Get(jsonType).Examples {
		body, err := json.Marshal(example.Value.Value)
		require.NoError(t, err)
		bodies = append(bodies, string(body))
	}
	var given, answered map[string]any
	for _, body := range bodies {
		a := s.post("?rewrite=true", body)
		require.Equal(t, http.StatusOK, a.status, a.body)
		require.NoError(t, json.Unmarshal([]byte(body), &given))
		require.NoError(t, json.Unmarshal([]byte(a.body), &answered))
	}
	for name := range api.Components.Schemas["Result"].Value.Properties {
		assert.Contains(t, answered, name)
		delete(answered, name)
	}
	assert.Subset(t, slices.Collect(maps.Keys(given)), slices.Collect(maps.Keys(answered)), "other fields must be the input's")
}

func TestEveryDescribedStatusOfResolveOccurs(t *testing.T) {
	s, body := newSite(t, Options{Token: token, MaxBodyBytes: 1000}), bodyOf(story)
	withHeader := func(name, value string) answer {
		request := s.request(http.MethodPost, "/v1/resolve", strings.NewReader(body))
		request.Header.Set(name, value)
		return s.do(request)
	}
	hurried, late := newSite(t, Options{Timeout: time.Nanosecond}), httptest.NewRecorder()
	hurried.ServeHTTP(late, hurried.request(http.MethodPost, "/v1/resolve", strings.NewReader(body)))
	foreign := hurried.request(http.MethodPost, "/v1/resolve", strings.NewReader(body))
	foreign.Header.Set("Sec-Fetch-Site", "cross-site")
	answers := []answer{
		s.post("", body), s.post("", "{"), withHeader("Authorization", ""),
		hurried.upload(100, "{").answer(), s.post("", padded(1001)), withHeader("Content-Encoding", "gzip"),
		failingSite(t).post("", body), {status: late.Code}, hurried.do(foreign),
	}
	require.NoError(t, s.resolver.Close())
	s.assertRefused(s.get("/healthz"), http.StatusServiceUnavailable, "closed")
	var statuses []string
	for _, a := range append(answers, s.post("", body)) {
		statuses = append(statuses, strconv.Itoa(a.status))
	}
	assert.ElementsMatch(t, slices.Collect(maps.Keys(described(t).Paths.Value("/v1/resolve").Post.Responses.Map())), statuses)
}
