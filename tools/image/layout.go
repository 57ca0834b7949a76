package main

import (
	"archive/tar"
	"bufio"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"hash"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// The media types of the OCI image specification.
const (
	indexType    = "application/vnd.oci.image.index.v1+json"
	manifestType = "application/vnd.oci.image.manifest.v1+json"
	configType   = "application/vnd.oci.image.config.v1+json"
	layerType    = "application/vnd.oci.image.layer.v1.tar+gzip"
)

// A layout is the folder of an OCI image, in which each blob is named by its digest.
type layout string

// A descriptor refers to a blob.
type descriptor struct {
	MediaType   string            `json:"mediaType"`
	Digest      string            `json:"digest"`
	Size        int64             `json:"size"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

func (d descriptor) path() string { return "blobs/" + strings.Replace(d.Digest, ":", "/", 1) }

func digest(h hash.Hash) string { return "sha256:" + hex.EncodeToString(h.Sum(nil)) }

func (l layout) add(mediaType string, write func(io.Writer) error) (descriptor, error) {
	if err := os.MkdirAll(filepath.Join(string(l), "blobs", "sha256"), 0o777); err != nil {
		return descriptor{}, err
	}
	file, err := os.Create(filepath.Join(string(l), "blob"))
	if err != nil {
		return descriptor{}, err
	}
	h := sha256.New()
	buffered := bufio.NewWriterSize(io.MultiWriter(file, h), 1<<20)
	err = errors.Join(write(buffered), buffered.Flush())
	size, seekErr := file.Seek(0, io.SeekCurrent)
	if err := errors.Join(err, seekErr, file.Close()); err != nil {
		return descriptor{}, err
	}
	d := descriptor{MediaType: mediaType, Digest: digest(h), Size: size}
	return d, os.Rename(file.Name(), filepath.Join(string(l), d.path()))
}

func (l layout) addJSON(mediaType string, value any) (descriptor, error) {
	return l.add(mediaType, func(w io.Writer) error { return json.NewEncoder(w).Encode(value) })
}

// addLayer also returns the digest of the layer before compression, by which a configuration names it.
func (l layout) addLayer(root string, takes func(name string) bool) (d descriptor, diffID string, err error) {
	plain := sha256.New()
	d, err = l.add(layerType, func(w io.Writer) error {
		compressed, err := gzip.NewWriterLevel(w, gzip.BestSpeed)
		if err != nil {
			return err
		}
		return errors.Join(writeTar(tar.NewWriter(io.MultiWriter(compressed, plain)), root, takes), compressed.Close())
	})
	return d, digest(plain), err
}

func (l layout) writeJSON(name string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(string(l), name), data, 0o666)
}
