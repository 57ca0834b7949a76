package train

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// compareRanks fails, on every rank, unless all are about to take the same step of the same run.
func (t *trainer) compareRanks() error {
	if t.Group == nil {
		return nil
	}
	facts := maps.Clone(t.state.Settings)
	facts["step to start from"], facts["number of steps"] = strconv.Itoa(t.state.Step), strconv.Itoa(t.plan.steps)
	facts["lexicon"] = describeLexicon(t.folder.Config.Lexicon())
	names := slices.Sorted(maps.Keys(facts))
	digests := make([]float32, len(names)*t.ranks) // [names, ranks]; each rank fills its own column
	for i, name := range names {
		sum := sha256.Sum256([]byte(facts[name]))
		digests[i*t.ranks+t.rank] = float32(int(sum[0])<<16 | int(sum[1])<<8 | int(sum[2])) // A float32 holds 24 bits.
	}
	if err := t.Group.Sum(digests); err != nil {
		return err
	}
	for i, name := range names {
		byRank := digests[i*t.ranks:][:t.ranks]
		if other := slices.IndexFunc(byRank, func(d float32) bool { return d != byRank[t.rank] }); other >= 0 {
			return fmt.Errorf("ranks %d and %d differ in their %s, which is %s on rank %d: all need the same data, settings and checkpoint",
				t.rank, other, name, facts[name], t.rank)
		}
	}
	return nil
}
