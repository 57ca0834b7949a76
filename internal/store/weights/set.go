// Package weights reads and writes weight files as data: safetensors, and the files of torch.save.
// Opening reads only the table of contents. Values go from the file straight into the caller's memory.
package weights

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"
)

// Set is the named tensors of one model. It is safe for concurrent use.
type Set struct {
	views    map[string]view
	metadata map[string]string
	files    []fs.File
	contents []*io.SectionReader // of each file
}

// contents is what one file holds.
type contents struct {
	views    map[string]view
	metadata map[string]string
}

// parser reads the table of contents of one file format.
type parser func(file *io.SectionReader) (contents, error)

// indexSuffix turns the name of a weight file into that of the index of its shards.
const indexSuffix = ".index.json"

// Open opens the weights in a model folder, whose files must implement io.ReaderAt.
// It takes the first of model.safetensors, its shards, pytorch_model.bin and its shards.
func Open(fsys fs.FS) (*Set, error) {
	for _, format := range []struct {
		name  string
		parse parser
	}{{"model.safetensors", parseSafetensors}, {"pytorch_model.bin", parseTorch}} {
		if exists(fsys, format.name) {
			return open(fsys, []string{format.name}, format.parse)
		}
		if exists(fsys, format.name+indexSuffix) {
			return openShards(fsys, format.name+indexSuffix, format.parse)
		}
	}
	return nil, fmt.Errorf("no model.safetensors or pytorch_model.bin, whole or in shards: %w", fs.ErrNotExist)
}

// OpenFile opens one safetensors file.
func OpenFile(path string) (*Set, error) {
	set, err := OpenNamed(os.DirFS(filepath.Dir(path)), filepath.Base(path))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Dir(path), err)
	}
	return set, nil
}

// OpenNamed opens one safetensors file of a folder.
func OpenNamed(fsys fs.FS, name string) (*Set, error) {
	return open(fsys, []string{name}, parseSafetensors)
}

// Names lists the tensors, sorted. Integer buffers are among them, although Read refuses them.
func (s *Set) Names() []string { return slices.Sorted(maps.Keys(s.views)) }

// Shape returns the shape of a tensor, and whether the set has it.
func (s *Set) Shape(name string) ([]int64, bool) {
	v, ok := s.views[name]
	return slices.Clone(v.shape), ok
}

// Read fills dst, which must have exactly the tensor's size, with its values in row-major order.
func (s *Set) Read(name string, dst []float32) error {
	v, ok := s.views[name]
	if !ok {
		return fmt.Errorf("weight %q is missing", name)
	}
	if err := v.read(dst); err != nil {
		return fmt.Errorf("weight %q: %w", name, err)
	}
	return nil
}

// IsInt8 reports whether a tensor is stored in int8, with a scale for each row.
func (s *Set) IsInt8(name string) bool { return s.views[name].scales != nil }

// ReadInt8 is Read for such a tensor, as it is stored.
func (s *Set) ReadInt8(name string, values []int8, scales []float32) error {
	v := s.views[name]
	if v.scales == nil || v.data.Size() != int64(len(values)) {
		return fmt.Errorf("weight %q is not %d values in int8", name, len(values))
	}
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
	if err := errors.Join(readAt(v.data, bytes, 0), v.scales.read(scales)); err != nil {
		return fmt.Errorf("weight %q: %w", name, err)
	}
	return nil
}

// Metadata returns the free-form strings of a safetensors header.
func (s *Set) Metadata() map[string]string { return maps.Clone(s.metadata) }

// CopyFiles writes the bytes of the set's files, one after another.
func (s *Set) CopyFiles(w io.Writer) error {
	for _, file := range s.contents {
		if _, err := io.CopyBuffer(w, io.NewSectionReader(file, 0, file.Size()), make([]byte, bufferSize)); err != nil {
			return err
		}
	}
	return nil
}

// SHA256 is the hash of those bytes, in hexadecimal. For one file, it is what sha256sum and the hub show.
func (s *Set) SHA256() (string, error) {
	hash := sha256.New()
	err := s.CopyFiles(hash)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// Close closes the files. No Read may be running.
func (s *Set) Close() error {
	var err error
	for _, file := range s.files {
		err = errors.Join(err, file.Close())
	}
	s.files = nil
	return err
}

// exists is true of a dangling link or an unreadable file too, so that opening it reports the real fault.
func exists(fsys fs.FS, name string) bool {
	_, err := fs.Lstat(fsys, name)
	return !errors.Is(err, fs.ErrNotExist)
}

func openShards(fsys fs.FS, indexName string, parse parser) (*Set, error) {
	data, err := fs.ReadFile(fsys, indexName)
	if err != nil {
		return nil, err
	}
	index, err := ParseIndex(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", indexName, err)
	}
	set, err := open(fsys, index.Shards(), parse)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(index)) {
		if _, ok := set.views[name]; !ok {
			return nil, errors.Join(fmt.Errorf("%s puts %q in %s, which lacks it", indexName, name, index[name]), set.Close())
		}
	}
	return set, nil
}

func open(fsys fs.FS, names []string, parse parser) (*Set, error) {
	set := &Set{views: map[string]view{}, metadata: map[string]string{}}
	for _, name := range names {
		file, err := fsys.Open(name)
		if err != nil {
			return nil, errors.Join(err, set.Close())
		}
		set.files = append(set.files, file)
		if err := set.add(file, parse); err != nil {
			return nil, errors.Join(fmt.Errorf("%s: %w", name, err), set.Close())
		}
	}
	return set, nil
}

func (s *Set) add(file fs.File, parse parser) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	at, ok := file.(io.ReaderAt)
	if !ok || !info.Mode().IsRegular() {
		return errors.New("not a regular file with random access")
	}
	section := io.NewSectionReader(at, 0, info.Size())
	if err := refuseImpostor(section); err != nil {
		return err
	}
	found, err := parse(section)
	if err != nil {
		return err
	}
	for name, v := range found.views {
		if _, ok := s.views[name]; ok {
			return fmt.Errorf("weight %q is in an earlier shard too", name)
		}
		s.views[name] = v
	}
	maps.Copy(s.metadata, found.metadata)
	s.contents = append(s.contents, section)
	return nil
}

// refuseImpostor names the things that a failed download or clone leaves in the place of weights.
func refuseImpostor(file *io.SectionReader) error {
	switch start := strings.ToLower(firstBytes(file, 32)); {
	case file.Size() == 0:
		return errors.New("the file is empty")
	case strings.HasPrefix(start, "version https://git-lfs"):
		return errors.New("this is a Git LFS pointer, not the weights: run `git lfs pull` in its folder")
	case strings.HasPrefix(start, "<!doctype"), strings.HasPrefix(start, "<html"):
		return errors.New("this is a web page, not the weights: download the file again")
	}
	return nil
}

// firstBytes returns up to n bytes. Whoever reads on meets any error again.
func firstBytes(file *io.SectionReader, n int) string {
	start := make([]byte, n)
	n, _ = file.ReadAt(start, 0)
	return string(start[:n])
}

// Index maps each tensor of a sharded model to the file that holds it.
type Index map[string]string

// ParseIndex reads a *.index.json file. Every shard that it accepts is a plain file name.
func ParseIndex(data []byte) (Index, error) {
	var file struct {
		WeightMap Index `json:"weight_map"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	if len(file.WeightMap) == 0 {
		return nil, errors.New("weight_map is missing or empty")
	}
	for _, shard := range file.WeightMap.Shards() {
		if !fs.ValidPath(shard) || shard == "." || strings.ContainsAny(shard, `/\`) {
			return nil, fmt.Errorf("shard %q is not a file of the model's folder", shard)
		}
	}
	return file.WeightMap, nil
}

// Shards lists the files, sorted.
func (i Index) Shards() []string { return slices.Compact(slices.Sorted(maps.Values(i))) }
