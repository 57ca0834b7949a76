package coref

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"lingmess/internal/link/entity"
	"lingmess/internal/text/language"
)

// catalogs prepares lists of known entities for a resolver, and remembers the last few.
type catalogs struct {
	language language.Language
	always   *entity.Catalog // from WithKnown; the others add to it

	mutex  sync.Mutex
	recent []preparedList // the latest first
}

type preparedList struct {
	named   []entity.Named
	catalog func() *entity.Catalog
}

// recentLists lets a few callers take turns with a list each, and bounds the memory that old lists hold.
const recentLists = 4

func newCatalogs(language language.Language, always []KnownEntity) (*catalogs, error) {
	named, err := checkedCopy(always)
	if err != nil {
		return nil, err
	}
	return &catalogs{language: language, always: entity.NewCatalog(language, named, nil)}, nil
}

// prepared knows a list by its content, since a caller may change a slice between two calls.
func (c *catalogs) prepared(known []KnownEntity) (*entity.Catalog, error) {
	if len(known) == 0 {
		return c.always, nil
	}
	list, err := c.recall(known)
	if err != nil {
		return nil, err
	}
	return list.catalog(), nil // outside the lock, so that it holds up only those who need this list
}

func (c *catalogs) recall(known []KnownEntity) (list preparedList, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	at := slices.IndexFunc(c.recent, func(list preparedList) bool {
		return slices.EqualFunc(list.named, known, func(a entity.Named, b KnownEntity) bool { return a.Equal(entity.Named(b)) })
	})
	if at >= 0 {
		list = c.recent[at]
		c.recent = slices.Delete(c.recent, at, at+1)
	} else {
		named, err := checkedCopy(known)
		if err != nil {
			return list, err
		}
		list = preparedList{named, sync.OnceValue(func() *entity.Catalog { return entity.NewCatalog(c.language, named, c.always) })}
	}
	c.recent = slices.Insert(c.recent[:min(len(c.recent), recentLists-1)], 0, list)
	return list, nil
}

func checkedCopy(known []KnownEntity) ([]entity.Named, error) {
	tooLong := func(name string) bool { return len(name) > entity.LongestName }
	named := make([]entity.Named, len(known))
	for i, e := range known {
		if strings.TrimSpace(e.Name) == "" {
			return nil, fmt.Errorf("known entity %d has no name", i)
		}
		if tooLong(e.Name) || slices.ContainsFunc(e.Aliases, tooLong) {
			return nil, fmt.Errorf("known entity %d has a name or an alias of more than %d bytes", i, entity.LongestName)
		}
		named[i] = entity.Named(e)
		named[i].Aliases = slices.Clone(e.Aliases)
	}
	return named, nil
}
