package entity

import (
	"cmp"
	"slices"

	"lingmess/internal/text/language"
)

// A Named entity is one that the caller knows.
type Named struct {
	Name      string
	Aliases   []string
	ID, Type  string
	NumericID bool
}

// Equal compares every field.
func (n Named) Equal(other Named) bool {
	return n.Name == other.Name && slices.Equal(n.Aliases, other.Aliases) && n.ID == other.ID && n.Type == other.Type && n.NumericID == other.NumericID
}

// isSame reports whether two entries of one name are one entity. Their IDs decide. Without those they are, unless they
// have different types or list different aliases.
func (n Named) isSame(other Named) bool {
	if n.ID != "" && other.ID != "" {
		return n.ID == other.ID
	}
	return (n.Type == "" || other.Type == "" || n.Type == other.Type) &&
		(len(n.Aliases) == 0 || len(other.Aliases) == 0 || slices.Equal(n.Aliases, other.Aliases))
}

// with adds what another entry says of the same entity.
func (n Named) with(other Named) Named {
	if n.ID == "" {
		n.ID, n.NumericID = other.ID, other.NumericID
	}
	if !slices.Equal(n.Aliases, other.Aliases) {
		n.Aliases = slices.Concat(n.Aliases, other.Aliases)
	}
	n.Type = cmp.Or(n.Type, other.Type)
	return n
}

// A Catalog is a list of known entities, prepared so that a document costs the same however long the list is.
// It never changes, and documents may share it. A nil Catalog is empty.
type Catalog struct {
	base      *Catalog            // holds more entities, or is nil
	entities  []Named             // those that base does not have
	amended   map[Identity]Named  // those of base that this list names again
	size      int                 // with base's
	byName    map[string]Identity // the first of entities with each name
	spellings dictionary
}

// NewCatalog adds entities to those of base, which may be nil, in a time that does not depend on base's size.
// It keeps named, which must not change.
func NewCatalog(language language.Language, named []Named, base *Catalog) *Catalog {
	if len(named) == 0 {
		return base
	}
	c := &Catalog{base: base, amended: map[Identity]Named{}, byName: map[string]Identity{}, spellings: newDictionary(language, base)}
	if base != nil {
		c.size = base.size
	}
	named, latest := distinct(named)
	for i, entity := range named {
		identity := base.find(entity.Name)
		if identity == 0 || i != latest[entity.Name] || !entity.isSame(base.entity(identity)) {
			identity = c.add(entity)
		} else {
			entity = entity.with(base.entity(identity))
			c.amended[identity] = entity
		}
		c.spellings.add(entity.Name, identity, byName)
		for _, alias := range entity.Aliases {
			c.spellings.add(alias, identity, byAlias)
		}
	}
	return c
}

// distinct merges each entry with the latest of its name, if they are one entity. latest has that one's place in kept.
func distinct(all []Named) (kept []Named, latest map[string]int) {
	latest = map[string]int{}
	for _, named := range all {
		if at, ok := latest[named.Name]; ok && named.isSame(kept[at]) {
			kept[at] = kept[at].with(named)
		} else {
			latest[named.Name], kept = len(kept), append(kept, named)
		}
	}
	return kept, latest
}

func (c *Catalog) add(entity Named) Identity {
	c.entities, c.size = append(c.entities, entity), c.size+1
	identity := Identity(-c.size)
	if c.byName[entity.Name] == 0 {
		c.byName[entity.Name] = identity
	}
	return identity
}

// find returns the first entity that has a name, or 0.
func (c *Catalog) find(name string) Identity {
	for ; c != nil; c = c.base {
		if identity := c.byName[name]; identity != 0 {
			return identity
		}
	}
	return 0
}

func (c *Catalog) entity(identity Identity) Named {
	if inBase := c.size - len(c.entities); int(-identity) > inBase {
		return c.entities[int(-identity)-inBase-1]
	}
	if entity, ok := c.amended[identity]; ok {
		return entity
	}
	return c.base.entity(identity)
}
