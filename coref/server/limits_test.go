package server

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// book takes the golden model far longer than any test waits for it.
var book = bodyOf(strings.Repeat(story+" ", 15_000))

// padded is a quick request of a given size.
func padded(size int) string { return bodyOf(story) + strings.Repeat(" ", size-len(bodyOf(story))) }

// An upload is a request that is written by hand, and need not be whole.
type upload struct {
	net.Conn
	t *testing.T
}

func (s site) upload(promised int, body string) upload {
	conn, err := new(net.Dialer).DialContext(s.t.Context(), "tcp", s.server.Listener.Addr().String())
	require.NoError(s.t, err)
	context.AfterFunc(s.t.Context(), func() { _ = conn.Close() })
	_, err = fmt.Fprintf(conn, "POST /v1/resolve HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", promised, body)
	require.NoError(s.t, err)
	return upload{conn, s.t}
}

func (u upload) answer() answer {
	response, err := http.ReadResponse(bufio.NewReader(u), nil)
	require.NoError(u.t, err)
	body, err := io.ReadAll(response.Body)
	require.NoError(u.t, err)
	require.NoError(u.t, response.Body.Close())
	a := answer{response.StatusCode, response.Header, string(body)}
	checkAgainstDescription(u.t, httptest.NewRequestWithContext(u.t.Context(), http.MethodPost, "/v1/resolve", nil), a)
	return a
}

func TestALargeBodyGets413HoweverItIsSent(t *testing.T) {
	s := newSite(t, Options{MaxBodyBytes: 1000})
	ofUnknownLength := func(body string) answer {
		return s.do(s.request(http.MethodPost, "/v1/resolve", io.MultiReader(strings.NewReader(body))))
	}
	assert.Equal(t, http.StatusOK, s.post("", padded(1000)).status)
	assert.Equal(t, http.StatusOK, ofUnknownLength(padded(1000)).status)
	for _, a := range []answer{
		s.post("", padded(1001)), ofUnknownLength(padded(1001)),
		s.upload(1001, "").answer(),             // before any of it has come
		s.upload(8<<20, padded(8<<20)).answer(), // by a client that reads only once it has sent all
	} {
		s.assertRefused(a, http.StatusRequestEntityTooLarge, "limit of 1000 bytes")
	}
}

func TestAnAnswerStaysInProportionToItsRequest(t *testing.T) {
	s := newSite(t, Options{})
	turn := func(name int) string {
		return fmt.Sprintf(`{"turns": [{"speaker": %q, "text": %q}]}`, strings.Repeat("a", name), strings.Repeat("I ", 1000))
	}
	assert.Equal(t, http.StatusOK, s.post("", turn(100)).status)
	s.assertRefused(s.post("", turn(2000)), http.StatusRequestEntityTooLarge, "repeats very long names")
}

func TestConcurrentRequestsPastTheQueueGet503UntilAClientLeaves(t *testing.T) {
	s := newSite(t, Options{MaxQueue: 2})
	first := s.upload(len(book), book)
	s.await("lingmess_queue_requests", 1)
	assert.Equal(t, http.StatusOK, s.post("", bodyOf(story)).status, "a sentence passes a book")
	second := s.upload(len(book), book)
	s.await("lingmess_queue_requests", 2)
	s.assertRefused(s.post("", bodyOf(story)), http.StatusServiceUnavailable, "2 requests at a time")
	assert.Equal(t, http.StatusOK, s.get("/healthz").status)

	require.NoError(t, first.Close())
	require.NoError(t, second.Close())
	s.await(`lingmess_requests_total{code="499",route="/v1/resolve"}`, 2)
	assert.Zero(t, s.metric("lingmess_queue_requests")+s.metric("lingmess_queue_bytes"))
	assert.Less(t, s.metric("lingmess_words_total"), 100.0, "the books were read to their ends")
	assert.Equal(t, http.StatusOK, s.post("", bodyOf(story)).status)
}

func TestConcurrentSlowUploadsHoldBoundedMemoryAndNoPlace(t *testing.T) {
	const size = 5 * shortBody
	s := newSite(t, Options{MaxBodyBytes: size, MaxQueue: 1})
	var stalled []upload
	for range 5 {
		stalled = append(stalled, s.upload(size, padded(size-1)))
	}
	s.await("lingmess_queue_bytes", longBodies*size-5)
	s.assertRefused(s.post("", padded(2*shortBody)), http.StatusServiceUnavailable, "long texts")
	assert.Equal(t, http.StatusOK, s.post("", padded(shortBody)).status)

	s.await("lingmess_queue_requests", 0)
	_, err := io.WriteString(stalled[0], " ")
	require.NoError(t, err)
	assert.Equal(t, http.StatusOK, stalled[0].answer().status)
	for _, u := range stalled {
		require.NoError(t, u.Close())
	}
	s.await("lingmess_queue_bytes", 0)
}

func TestASlowUploadGets408AndLongWork504(t *testing.T) {
	s := newSite(t, Options{Timeout: 50 * time.Millisecond})
	s.assertRefused(s.upload(100, "{").answer(), http.StatusRequestTimeout, "did not arrive within the limit of 50ms")

	recorder := httptest.NewRecorder() // Nothing is uploaded, so only the work can be late.
	s.ServeHTTP(recorder, s.request(http.MethodPost, "/v1/resolve", strings.NewReader(book)))
	s.assertRefused(answer{recorder.Code, nil, recorder.Body.String()}, http.StatusGatewayTimeout, "not resolved within the limit of 50ms")
}
