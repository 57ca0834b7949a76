package server

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWithNoTokenOtherSitesPagesAreRefused(t *testing.T) {
	open, guarded := newSite(t, Options{}), newSite(t, Options{Token: token})
	post := func(s site, header, value string) int {
		request := s.request(http.MethodPost, "/v1/resolve", strings.NewReader(bodyOf(story)))
		request.Header.Set(header, value)
		return s.do(request).status
	}
	assert.Equal(t, http.StatusForbidden, post(open, "Origin", "https://other.example"))
	assert.Equal(t, http.StatusForbidden, post(open, "Origin", "null"))
	assert.Equal(t, http.StatusForbidden, post(open, "Sec-Fetch-Site", "same-site"))
	assert.Equal(t, http.StatusOK, post(open, "Origin", open.server.URL))
	assert.Equal(t, http.StatusOK, post(open, "Sec-Fetch-Site", "same-origin"))
	assert.Equal(t, http.StatusOK, post(guarded, "Origin", "https://other.example"))
}

func TestWithNoTokenTheLoopbackAnswersOnlyToItsOwnNames(t *testing.T) {
	open, guarded := newSite(t, Options{Hosts: []string{"Coref.example"}}), newSite(t, Options{Token: token})
	for host, want := range map[string]int{
		"localhost": http.StatusOK, "LOCALHOST.:9000": http.StatusOK, "127.0.0.1:1": http.StatusOK, "[::1]:8080": http.StatusOK,
		"coref.example:443": http.StatusOK, "other.example": http.StatusForbidden, "localhost.example:8080": http.StatusForbidden,
		"127.0.0.1.example": http.StatusForbidden,
	} {
		for path, route := range open.routes {
			for s, want := range map[*site]int{&open: want, &guarded: http.StatusOK} {
				request := s.request(route.method, path, strings.NewReader(bodyOf(story)))
				request.Host = host // Only the header changes: the request goes to the test's own server.
				assert.Equal(t, want, s.do(request).status, "%s%s", host, path)
			}
		}
	}
}
