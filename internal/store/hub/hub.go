// Package hub gets models from the Hugging Face hub, into the cache that Python's huggingface_hub uses too.
package hub

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"lingmess/internal/store/weights"
)

// Progress is told how many bytes of a file have arrived. The total is -1 where the server gives none.
// It is not called for a file that the cache has, and it may be nil.
type Progress func(file string, done, total int64)

// A Check judges a model by its configuration and tokenizer, before its weights are downloaded.
type Check func(folder fs.FS) error

const configFile = "config.json"

// The hub's oldest models, such as roberta-base, have no owner.
var namePattern = regexp.MustCompile(`^((?:\w[\w.-]*/)?\w[\w.-]*)(?:@(\w[\w./+-]*))?$`)

// Fetch returns the cached path of one file of repo, which is owner/name or owner/name@revision.
// If the repository lacks the file, the error is an fs.ErrNotExist.
func Fetch(ctx context.Context, repo, file string, progress Progress) (path string, err error) {
	r, err := newRepository(repo, progress)
	if err != nil {
		return "", err
	}
	if !fs.ValidPath(file) || file == "." {
		return "", fmt.Errorf("%s: %q is not the name of a file", repo, file)
	}
	dir, err := r.snapshot(ctx, file, func(s snapshot) error { return s.fetch(ctx, file) })
	if err != nil {
		return "", fmt.Errorf("%s: %w", repo, err)
	}
	return filepath.Join(dir, file), nil
}

// Locate returns the folder of a model. An existing folder is returned as it is. For [owner/]name[@revision]
// it is a folder of the cache with the configuration, tokenizer and weights of one commit.
func Locate(ctx context.Context, nameOrDir string, progress Progress, checks ...Check) (dir string, err error) {
	info, err := os.Stat(nameOrDir)
	hasOwner, hasRevision := strings.Contains(nameOrDir, "/"), strings.Contains(nameOrDir, "@")
	switch {
	case err == nil && info.IsDir():
		return nameOrDir, nil
	case err == nil:
		return "", fmt.Errorf("%s is a file: name the model's folder", nameOrDir)
	case !namePattern.MatchString(nameOrDir) && errors.Is(err, fs.ErrPermission):
		return "", err
	case !namePattern.MatchString(nameOrDir):
		return "", absentError(fmt.Sprintf("no such folder: %q (a model on the hub is named owner/name)", nameOrDir))
	case hasOwner && !hasRevision && isDir(filepath.Dir(nameOrDir)):
		return "", absentError(fmt.Sprintf("no such folder: %q (for the hub's model, write %s@main)", nameOrDir, nameOrDir))
	}

	found := false
	r, err := newRepository(nameOrDir, progress)
	if err == nil {
		dir, err = r.snapshot(ctx, configFile, func(s snapshot) error {
			found = true
			return fetchModel(ctx, s, checks)
		})
	}
	switch {
	case err == nil:
		return dir, nil
	case !found && !hasOwner && !hasRevision && ctx.Err() == nil: // as likely a mistyped folder as a model
		return "", absentError(fmt.Sprintf("no such folder: %q, and the hub gave no model of that name: %v", nameOrDir, err))
	}
	return "", fmt.Errorf("%s: %w", nameOrDir, err)
}

// fetchModel leaves the weights for last, so that a repository that is of no use costs little.
func fetchModel(ctx context.Context, s snapshot, checks []Check) error {
	if err := s.fetch(ctx, configFile); err != nil {
		return err
	}
	if err := fetchTokenizer(ctx, s); err != nil {
		return err
	}
	if !s.cacheOnly {
		for _, check := range checks {
			if err := check(os.DirFS(s.path(""))); err != nil {
				return err
			}
		}
	}
	return fetchWeights(ctx, s)
}

func fetchWeights(ctx context.Context, s snapshot) error {
	file, err := fetchFirst(ctx, s,
		"model.safetensors", "model.safetensors.index.json", "pytorch_model.bin", "pytorch_model.bin.index.json")
	if err != nil || filepath.Ext(file) != ".json" {
		return err
	}
	data, err := os.ReadFile(s.path(file))
	if err != nil {
		return err
	}
	index, err := weights.ParseIndex(data)
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	for _, shard := range index.Shards() {
		if err := s.fetch(ctx, shard); err != nil {
			return err
		}
	}
	return nil
}

func fetchTokenizer(ctx context.Context, s snapshot) error {
	file, err := fetchFirst(ctx, s, "tokenizer.json", "vocab.json", "vocab.txt", "spm.model")
	if err == nil && file == "vocab.json" {
		err = s.fetch(ctx, "merges.txt")
	}
	if err != nil {
		return err
	}
	if err := s.fetch(ctx, "tokenizer_config.json"); !isAbsent(err) {
		return err
	}
	return nil
}

// fetchFirst gets the first of files that the snapshot has, and returns its name.
func fetchFirst(ctx context.Context, s snapshot, files ...string) (string, error) {
	for _, file := range files {
		if err := s.fetch(ctx, file); !isAbsent(err) {
			return file, err
		}
	}
	return "", absentError("it has none of " + strings.Join(files, ", "))
}

// absentError says that a folder, a repository or a file of one does not exist.
type absentError string

func (e absentError) Error() string { return string(e) }
func (absentError) Unwrap() error   { return fs.ErrNotExist }

func isAbsent(err error) bool {
	_, ok := errors.AsType[absentError](err)
	return ok
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
