package internal_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// layers lists the module's folders from the lowest up, as docs/architecture.md does. A package belongs to the longest
// entry that holds it. It may import packages of its own entry, and those of lower layers.
var layers = [][]string{
	{"categorize", "internal/concurrent", "internal/offsets", "internal/setting", "internal/store/atomicfile", "internal/webpage"},
	{"internal/text", "coref/internal/labelling", "coref/internal/locate"},
	{"coref/corpus"},
	{"coref/score"},
	{"internal/model/scoring"},
	{"internal/link"},
	{"internal/tensor"},
	{"experts", "loss", "parallel", "internal/batch"},
	{"internal/model"},
	{"internal/store"},
	{"internal/distill"},
	{"coref"},
	{"coref/evaluate", "coref/large", "coref/server"},
	{"coref/train"},
	{"cmd", "examples", "tools", "internal/testutil"},
}

func entryOf(dir string) (entry string, layer int) {
	for ; dir != "."; dir = path.Dir(dir) {
		if layer := slices.IndexFunc(layers, func(entries []string) bool { return slices.Contains(entries, dir) }); layer >= 0 {
			return dir, layer
		}
	}
	return "", -1
}

// imports maps each Go file of the module, tests aside, to what it imports under any build tags.
func imports(t *testing.T) map[string][]string {
	t.Helper()
	all := map[string][]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(".."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && name != "." && (entry.Name() == "testdata" || entry.Name()[0] == '.') {
			return fs.SkipDir
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join("..", name), nil, parser.ImportsOnly)
		require.NoError(t, err)
		for _, spec := range file.Imports {
			all[name] = append(all[name], strings.Trim(spec.Path.Value, `"`))
		}
		return nil
	}))
	require.Contains(t, all, "coref/resolver.go")
	return all
}

func TestImportsPointOneWay(t *testing.T) {
	for file, paths := range imports(t) {
		entry, layer := entryOf(path.Dir(file))
		for _, imported := range paths {
			if dir, ok := strings.CutPrefix(imported, "lingmess/"); ok {
				otherEntry, otherLayer := entryOf(dir)
				require.NotContains(t, []int{layer, otherLayer}, -1, "%s imports %s: give both a place in layers", file, dir)
				assert.True(t, otherEntry == entry || otherLayer < layer, "%s imports %s, which is not below it", file, dir)
			}
		}
	}
}

func TestOnlyAProgramThatImportsTheServerOrTheLargeModelLinksIt(t *testing.T) {
	linked := func(packages ...string) string {
		out, err := exec.CommandContext(t.Context(), "go", append([]string{"list", "-deps"}, packages...)...).CombinedOutput()
		require.NoError(t, err, string(out))
		return string(out)
	}
	without, with := linked("lingmess/coref", "lingmess/coref/evaluate", "lingmess/coref/train"), linked("lingmess/coref/server", "lingmess/coref/large")
	for _, part := range []string{"lingmess/coref/server", "lingmess/coref/large", "github.com/prometheus/", "google.golang.org/protobuf/proto\n"} {
		assert.Contains(t, with, part)
		assert.NotContains(t, without, part)
	}
}

func TestTextCorporaAndLinksNeedNoTensors(t *testing.T) {
	_, tensors := entryOf("internal/tensor")
	for file, paths := range imports(t) {
		if _, layer := entryOf(path.Dir(file)); layer >= 0 && layer < tensors || strings.HasPrefix(file, "internal/text/") {
			for _, imported := range paths {
				assert.NotRegexp(t, `^C$|/gotch`, imported, file)
				if strings.HasPrefix(file, "internal/text/") {
					assert.NotRegexp(t, `^lingmess/internal/(model|link)`, imported, file)
				}
				if dir, ok := strings.CutPrefix(imported, "lingmess/"); ok {
					_, otherLayer := entryOf(dir)
					assert.Less(t, otherLayer, tensors, "%s imports %s", file, dir)
				}
			}
		}
	}
}

func TestBatchKnowsNothingOfTextsOrModels(t *testing.T) {
	all := imports(t)
	require.Contains(t, all, "internal/batch/schedule.go")
	for file, paths := range all {
		for _, imported := range paths {
			if path.Dir(file) == "internal/batch" && strings.HasPrefix(imported, "lingmess/") {
				assert.Equal(t, "lingmess/internal/tensor", imported, file)
			}
		}
	}
}
