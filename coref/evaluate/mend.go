package evaluate

import "lingmess/coref/score"

// A KindSum sums up the errors of one kind.
type KindSum struct {
	Kind   ErrorKind `json:"kind"`
	Errors int       `json:"errors"`
	// Gain is the CoNLL F1, from 0 to 1, that mending them all would add if the other kinds stayed.
	// The gains of the kinds do not add up to what is missing.
	Gain float64 `json:"gain"`
}

// ByKind has an entry for each kind of error, in the order of their constants.
func (a *Analysis) ByKind() []KindSum {
	sums, now := make([]KindSum, len(errorKinds)), a.Report().CoNLL
	for i, kind := range errorKinds {
		mended := score.Scorer{DropSingletons: a.dropSingletons}
		for _, d := range a.documents {
			mended.AddAlignment(d.mend(kind))
			for _, f := range d.faults {
				if f.kind == kind {
					sums[i].Errors++
				}
			}
		}
		if sums[i].Kind = kind; sums[i].Errors > 0 { // Summed in another order, the same counts differ in their last digit.
			sums[i].Gain = mended.Result().CoNLL - now
		}
	}
	return sums
}

// mend returns the document as it would be without the errors of one kind.
func (d *document) mend(kind ErrorKind) score.Alignment {
	ofKey, ofResponse := d.largestParts()
	var key, response grouping
	for _, m := range d.mentions {
		p := m.part()
		if m.key.exists() {
			key.add(part{p.key, none}, m.key.Mention)
		}
		own := part{none, p.response}
		home, hasHome := ofKey[p.key]
		switch {
		case kind == MissedMention && !m.response.exists() && hasHome:
			response.add(part{none, home}, m.key.Mention)
		case kind == MissedMention && !m.response.exists(): // So is all of its entity.
			response.add(p, m.key.Mention)
		case !m.response.exists(), kind == ExtraMention && !m.key.exists():
		case kind == WrongBoundary && m.shared():
			response.add(own, m.key.Mention)
		case kind == SplitEntity && m.shared():
			response.add(part{none, home}, m.response.Mention)
		case kind == MergedEntities && m.shared() && ofResponse[p.response] != p.key:
			response.add(p, m.response.Mention)
		default:
			response.add(own, m.response.Mention)
		}
	}
	return score.Alignment{Key: key.entities, Response: response.entities}
}

// A grouping gathers mentions into entities, which it knows by parts.
type grouping struct {
	entities [][]score.Mention
	places   map[part]int
}

func (g *grouping) add(entity part, m score.Mention) {
	if g.places == nil {
		g.places = map[part]int{}
	}
	at, ok := g.places[entity]
	if !ok {
		at, g.entities = len(g.entities), append(g.entities, nil)
		g.places[entity] = at
	}
	g.entities[at] = append(g.entities[at], m)
}
