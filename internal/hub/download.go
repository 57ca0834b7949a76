package hub

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"os"
	"strings"
	"time"
)

// download brings a file to blob, going on from what an earlier run left. The caller holds the blob's lock.
func (s snapshot) download(ctx context.Context, file string, remote remoteFile, blob string) error {
	partial, err := os.OpenFile(blob+".incomplete", os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	t := &transfer{snapshot: s, file: file, remote: remote, partial: partial}
	err = retry(ctx, func() error { return t.attempt(ctx) })
	if err = errors.Join(err, partial.Sync(), partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), blob)
}

// transfer is a download under way.
type transfer struct {
	snapshot
	file    string
	remote  remoteFile
	partial *os.File
	done    int64 // the size of partial
	best    int64 // the most that done has been
}

// attempt completes the partial file and checks it. A connection that breaks after new ground is no failure,
// so a large file gets through a poor line.
func (t *transfer) attempt(ctx context.Context) (err error) {
	if t.done, err = t.partial.Seek(0, io.SeekEnd); err != nil {
		return err
	}
	for t.remote.size < 0 || t.done < t.remote.size {
		t.best = max(t.best, t.done)
		err := t.receive(ctx)
		if err == nil {
			break
		}
		if _, transient := errors.AsType[transientError](err); !transient || t.done <= t.best || ctx.Err() != nil {
			return err
		}
	}
	intact, err := t.intact()
	if err != nil || intact {
		return err
	}
	return t.startOver(errors.New("what arrived does not match the hub's size and checksum"))
}

// receive appends what one request brings.
func (t *transfer) receive(ctx context.Context) (err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(t.stallTimeout, func() { cancel(fmt.Errorf("nothing arrived for %v", t.stallTimeout)) })
	defer watchdog.Stop()

	response, err := t.send(ctx, http.MethodGet, t.commit, t.file, t.done)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, response.Body.Close()) }()
	if err := t.accept(response); err != nil {
		return err
	}
	buffer := make([]byte, 256<<10)
	for t.remote.size < 0 || t.done <= t.remote.size {
		t.progress(t.file, t.done, t.remote.size)
		watchdog.Reset(t.stallTimeout)
		n, readErr := response.Body.Read(buffer)
		if _, err := t.partial.Write(buffer[:n]); err != nil {
			return err
		}
		t.done += int64(n)
		if errors.Is(readErr, io.EOF) {
			t.progress(t.file, t.done, t.remote.size)
			break
		}
		if readErr != nil {
			return transientError{error: readErr}
		}
	}
	return nil
}

// accept makes the partial file end where the response begins.
func (t *transfer) accept(response *http.Response) error {
	switch response.StatusCode {
	case http.StatusOK: // the whole file, whatever was asked
		t.done = 0
		return t.partial.Truncate(0)
	case http.StatusPartialContent, http.StatusRequestedRangeNotSatisfiable:
		if strings.HasPrefix(response.Header.Get("Content-Range"), fmt.Sprintf("bytes %d-", t.done)) {
			return nil
		}
		return t.startOver(errors.New("the server cannot resume it"))
	}
	// A file that was there a moment ago must not pass for one that the repository lacks.
	err := t.statusError(response, t.file)
	if isAbsent(err) {
		return errors.New(err.Error())
	}
	return err
}

func (t *transfer) startOver(reason error) error {
	t.done = 0
	if err := t.partial.Truncate(0); err != nil {
		return err
	}
	return transientError{error: reason}
}

// intact checks the size and the ETag, which is the SHA-256 of a large file and Git's SHA-1 of a small one.
func (t *transfer) intact() (bool, error) {
	if t.remote.size >= 0 && t.done != t.remote.size {
		return false, nil
	}
	var digest hash.Hash
	var prefix string
	switch sum, err := hex.DecodeString(t.remote.etag); {
	case err == nil && len(sum) == sha256.Size:
		digest = sha256.New()
	case err == nil && len(sum) == sha1.Size:
		digest, prefix = sha1.New(), fmt.Sprintf("blob %d\x00", t.done)
	default: // a mirror's own kind of tag
		return true, nil
	}
	if _, err := io.Copy(digest, io.MultiReader(strings.NewReader(prefix), io.NewSectionReader(t.partial, 0, t.done))); err != nil {
		return false, err
	}
	return strings.EqualFold(hex.EncodeToString(digest.Sum(nil)), t.remote.etag), nil
}
