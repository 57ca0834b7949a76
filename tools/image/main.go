// Image packs a folder as a container image, with no daemon and no base image. The archive has the form that
// docker save writes: an OCI image layout, with Docker's own manifest beside it. The same files give the same bytes.
//
//	image ROOT VERSION ARCHIVE
package main

import (
	"archive/tar"
	"errors"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("lingmess: ")
	if len(os.Args) != 4 {
		log.Fatal("usage: image ROOT VERSION ARCHIVE")
	}
	if err := pack(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		log.Fatalf("image %s: %v", os.Args[3], err)
	}
}

type object = map[string]any

// settings say how a container starts. A test holds the Dockerfile to the same.
var settings = struct {
	User, WorkingDir      string
	Env, Entrypoint, Cmd  []string
	ExposedPorts, Volumes map[string]struct{}
	Labels                map[string]string
}{
	User:       "65532:65532",
	WorkingDir: "/data",
	// The hub's cache and the project's both go to /cache. Go's own resolver needs none of glibc's plug-ins.
	Env:          []string{"PATH=/opt/lingmess/bin", "XDG_CACHE_HOME=/cache", "GODEBUG=netdns=go", "LINGMESS_ADDR=:8080"},
	Entrypoint:   []string{"/opt/lingmess/bin/lingmess"},
	Cmd:          []string{"serve"}, // That refuses to start without a token.
	ExposedPorts: map[string]struct{}{"8080/tcp": {}},
	Volumes:      map[string]struct{}{"/cache": {}},
}

func pack(root, version, archive string) (err error) {
	dir, err := os.MkdirTemp(filepath.Dir(archive), ".layout")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := writeImage(layout(dir), root, version); err != nil {
		return err
	}
	file, err := os.Create(archive)
	if err != nil {
		return err
	}
	return errors.Join(writeTar(tar.NewWriter(file), dir, func(string) bool { return true }), file.Close())
}

// writeImage gives the program a layer of its own, so that a new release shares the libraries' with the last.
func writeImage(l layout, root, version string) error {
	isProgram := func(name string) bool { return strings.HasPrefix(name, "opt/lingmess/bin") }
	libraries, librariesID, err := l.addLayer(root, func(name string) bool { return !isProgram(name) })
	if err != nil {
		return err
	}
	program, programID, err := l.addLayer(root, isProgram)
	if err != nil {
		return err
	}
	labelled := settings
	labelled.Labels = map[string]string{"org.opencontainers.image.version": version}
	config, err := l.addJSON(configType, object{
		"os": "linux", "architecture": runtime.GOARCH, "created": epoch, "config": labelled,
		"rootfs": object{"type": "layers", "diff_ids": []string{librariesID, programID}},
	})
	if err != nil {
		return err
	}
	manifest, err := l.addJSON(manifestType, object{
		"schemaVersion": 2, "mediaType": manifestType, "config": config, "layers": []descriptor{libraries, program},
	})
	if err != nil {
		return err
	}
	manifest.Annotations = map[string]string{
		"io.containerd.image.name": "docker.io/library/lingmess:latest", "org.opencontainers.image.ref.name": "latest",
	}
	return errors.Join(
		l.writeJSON("oci-layout", object{"imageLayoutVersion": "1.0.0"}),
		l.writeJSON("index.json", object{"schemaVersion": 2, "mediaType": indexType, "manifests": []descriptor{manifest}}),
		l.writeJSON("manifest.json", []object{{
			"Config": config.path(), "RepoTags": []string{"lingmess:latest"}, "Layers": []string{libraries.path(), program.path()},
		}}),
	)
}
