package main

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A service is `lingmess serve` in a process of its own, on a free port.
type service struct {
	*exec.Cmd
	url    string
	client *http.Client
}

func startService(tb testing.TB, args ...string) service {
	s := service{Cmd: exec.CommandContext(tb.Context(), os.Args[0], append([]string{"serve", "--addr", "127.0.0.1:0"}, args...)...)}
	s.Env = append(os.Environ(), asCommand+"=1")
	stderr, err := s.StderrPipe()
	require.NoError(tb, err)
	require.NoError(tb, s.Start())
	tb.Cleanup(func() { _ = s.Wait() })

	log := bufio.NewReader(stderr)
	for s.url == "" {
		line, err := log.ReadString('\n')
		require.NoError(tb, err, line)
		s.url = regexp.MustCompile(`http://\S+`).FindString(line)
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	s.client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64, ExpectContinueTimeout: time.Hour}}
	return s
}

func (s service) send(request *http.Request, err error) (status int, body string) {
	if err != nil {
		return 0, err.Error()
	}
	response, err := s.client.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	read, err := io.ReadAll(response.Body)
	if err != nil {
		return 0, err.Error()
	}
	return response.StatusCode, string(read)
}

func TestServeAnswersAsResolveDoesAndFinishesOnSIGTERM(t *testing.T) {
	const line = `{"id": 7, "text": "` + story + `"}`
	t.Setenv("LINGMESS_TOKEN", "s3cret")
	s := startService(t, withGolden()...)
	status, _ := s.send(http.NewRequestWithContext(t.Context(), http.MethodPost, s.url+"/v1/resolve", strings.NewReader(line)))
	assert.Equal(t, http.StatusUnauthorized, status)

	// The signal comes once the handler asks for the body, and the body once the port is closed.
	ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{Got100Continue: func() {
		assert.NoError(t, s.Process.Signal(syscall.SIGTERM))
		assert.Eventually(t, func() bool {
			conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(s.url, "http://"))
			return err != nil || conn.Close() != nil
		}, 5*time.Minute, 10*time.Millisecond)
	}})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url+"/v1/resolve?rewrite=true", strings.NewReader(line))
	require.NoError(t, err)
	request.Header = http.Header{"Authorization": {"Bearer s3cret"}, "Expect": {"100-continue"}}
	_, body := s.send(request, nil)
	assert.Equal(t, succeed(t, line, withGolden("resolve", "--format", "jsonl", "--rewrite")...), body)
	assert.NoError(t, s.Wait())
}

func TestServeListensOnLoopbackByDefault(t *testing.T) {
	command, err := newParser().Parse([]string{"serve"})
	require.NoError(t, err)
	assert.Equal(t, "127.0.0.1:8080", command.Selected().Target.FieldByName("Addr").String())
}

func TestServeNeedsATokenBeyondTheLoopback(t *testing.T) {
	for _, ip := range []net.IP{nil, net.IPv4zero, net.IPv6unspecified, net.IPv4(192, 0, 2, 1)} {
		assert.ErrorContains(t, new(serveCommand).checkReach(ip, ""), "--no-token", ip)
		assert.NoError(t, new(serveCommand).checkReach(ip, "s3cret"), ip)
		assert.NoError(t, (&serveCommand{NoToken: true}).checkReach(ip, ""), ip)
	}
	assert.NoError(t, new(serveCommand).checkReach(net.IPv6loopback, ""))
}

func TestServeReadsATokenFileAsItWasSaved(t *testing.T) {
	token, err := (&serveCommand{TokenFile: new(writeFile(t, "token", "\ufeffs3cret\r\n"))}).token()
	require.NoError(t, err)
	assert.Equal(t, "s3cret", token)
}

func TestServeRefusesWrongUsage(t *testing.T) {
	refused := func(cause string, args ...string) {
		got := lingmess(t, "", withGolden(append([]string{"serve", "--addr", "127.0.0.1:0"}, args...)...)...)
		assert.Equal(t, exitUsage, got.status, args)
		assert.Contains(t, got.stderr, cause)
	}
	refused("HOST:PORT", "--addr", "8080")
	refused("is empty", "--token-file", writeFile(t, "token", "\n"))
	refused("and so was a token", "--token", "a", "--no-token")
	refused("not by both", "--token", "a", "--token-file", "b")
	refused("--max-body-bytes may be from 0 to", "--max-body-bytes", "999999999")
	refused("--timeout cannot be negative", "--timeout=-1s")
	t.Setenv("LINGMESS_TOKEN", "")
	refused("LINGMESS_TOKEN is empty")
}
