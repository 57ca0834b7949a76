package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	maxAttempts  = 5
	maxRedirects = 10
	maxDelay     = time.Minute
)

// firstDelay is the pause after the first failure. Each later one is twice the last.
var firstDelay = 500 * time.Millisecond

// The server's commit and ETag become names in the cache, so they must look like this.
var (
	commitPattern = regexp.MustCompile(`^[0-9a-f]{40}$`)
	etagPattern   = regexp.MustCompile(`^\w[\w-]{0,127}$`)
)

// remoteFile is what the hub says of a file.
type remoteFile struct {
	commit, etag  string
	size          int64 // -1 if unknown
	absentForGood bool  // set beside an absentError where the hub itself, and no proxy, said so
}

// head asks about a file. The hub answers for a large one with a redirect to its storage, which is not followed.
func (r *repository) head(ctx context.Context, revision, file string) (remoteFile, error) {
	ctx, cancel := context.WithTimeout(ctx, r.headTimeout)
	defer cancel()
	response, err := r.send(ctx, http.MethodHead, revision, file, 0)
	if err != nil {
		return remoteFile{}, err
	}
	if err := response.Body.Close(); err != nil {
		return remoteFile{}, err
	}
	header := response.Header
	if response.StatusCode >= http.StatusBadRequest {
		return remoteFile{absentForGood: header.Get("X-Error-Code") == "EntryNotFound"}, r.statusError(response, file)
	}
	etag := cmp.Or(header.Get("X-Linked-Etag"), header.Get("Etag"))
	remote := remoteFile{commit: header.Get("X-Repo-Commit"), etag: strings.Trim(strings.TrimPrefix(etag, "W/"), `"`), size: -1}
	if size, err := strconv.ParseInt(header.Get("X-Linked-Size"), 10, 64); err == nil && size >= 0 {
		remote.size = size
	} else if response.StatusCode == http.StatusOK {
		remote.size = response.ContentLength
	}
	if !commitPattern.MatchString(remote.commit) || !etagPattern.MatchString(remote.etag) {
		return remoteFile{}, fmt.Errorf("%s does not answer as the hub does: %s has commit %.50q and ETag %.140q",
			r.endpoint.Host, file, remote.commit, remote.etag)
	}
	return remote, nil
}

// send asks for a file from byte offset on.
func (r *repository) send(ctx context.Context, method, revision, file string, offset int64) (*http.Response, error) {
	elems := []string{r.name, "resolve", url.PathEscape(revision)}
	for part := range strings.SplitSeq(file, "/") {
		elems = append(elems, url.PathEscape(part))
	}
	request, err := http.NewRequestWithContext(ctx, method, r.endpoint.JoinPath(elems...).String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "lingmess")
	request.Header.Set("Accept-Encoding", "identity") // sizes and ranges then count the file's own bytes
	if r.token != "" {
		request.Header.Set("Authorization", "Bearer "+r.token)
	}
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	response, err := (&http.Client{CheckRedirect: r.checkRedirect}).Do(request)
	if err != nil {
		// The cause alone: the address may be a long signed one.
		return nil, transientError{error: fmt.Errorf("cannot reach %s: %w", r.endpoint.Host, cmp.Or(errors.Unwrap(err), err))}
	}
	return response, nil
}

// checkRedirect keeps the token to the endpoint. net/http alone would pass it to subdomains and other ports.
func (r *repository) checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects {
		return errors.New("too many redirects")
	}
	if next.URL.Scheme != r.endpoint.Scheme || next.URL.Host != r.endpoint.Host {
		next.Header.Del("Authorization")
	}
	if next.Method == http.MethodHead && next.Response.Header.Get("X-Linked-Etag") != "" {
		return http.ErrUseLastResponse
	}
	return nil
}

func (r *repository) statusError(response *http.Response, file string) error {
	status := response.StatusCode
	answer := fmt.Sprintf("%s answered %d %s for %s", r.endpoint.Host, status, http.StatusText(status), file)
	switch {
	case response.Header.Get("X-Error-Code") == "RevisionNotFound":
		return absentError(fmt.Sprintf("it has no revision %q", r.revision))
	case status == http.StatusNotFound:
		return absentError(answer)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return fmt.Errorf("%s: check the name; a private or gated model needs an HF_TOKEN with access to it", answer)
	case status == http.StatusRequestTimeout, status == http.StatusTooManyRequests, status >= http.StatusInternalServerError:
		seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16)
		return transientError{errors.New(answer), time.Duration(seconds) * time.Second}
	}
	return errors.New(answer)
}

// transientError is a failure that another attempt may not meet.
type transientError struct {
	error
	wait time.Duration // what the server asked for
}

func (e transientError) Unwrap() error { return e.error }

func retry(ctx context.Context, attempt func() error) error {
	delay := firstDelay
	for attempts := 1; ; attempts++ {
		err := attempt()
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		transient, ok := errors.AsType[transientError](err)
		if !ok || attempts == maxAttempts {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(max(delay, transient.wait), maxDelay)):
			delay *= 2
		}
	}
}
