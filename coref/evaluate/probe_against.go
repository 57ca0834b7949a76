package evaluate

import (
	"context"
	"reflect"
	"strconv"

	"lingmess/categorize"
	"lingmess/coref"
)

// answers holds how each text of a probe was answered.
type answers struct {
	probe       *Probe
	categorizer *categorize.Categorizer
	// The sum of right over the sum of all is the probe's measure. A text's right is positive if its true link was found.
	right, all []int
}

func (p *Probe) judge(predictions [][][]coref.Range, lexicon categorize.Lexicon) (*answers, error) {
	categorizer, err := categorize.New(lexicon)
	a := &answers{probe: p, categorizer: categorizer}
	for i := range p.questions {
		question, prediction := p.questions[i:i+1], predictions[i:i+1]
		if p.Kind == GAP {
			d := scoreGAP(question, prediction).Overall
			a.right, a.all = append(a.right, 2*d.TruePositives), append(a.all, 2*d.TruePositives+d.FalsePositives+d.FalseNegatives)
		} else {
			a.right, a.all = append(a.right, scoreWinoBias(question, prediction).Correct), append(a.all, 1)
		}
	}
	return a, err
}

func (a *answers) measure(sample []int) float64 {
	right, all := 0, 0
	for _, i := range sample {
		right, all = right+a.right[i], all+a.all[i]
	}
	return share(right, all)
}

// Against compares two reports of [Probe.Run] on the same probe, as [Analysis.Against] does. Each text counts as a
// document, whose key is its number from 1.
func (r *ProbeReport) Against(ctx context.Context, other *ProbeReport) (*Comparison, error) {
	if other == nil || r.answers == nil || other.answers == nil || !reflect.DeepEqual(r.answers.probe.questions, other.answers.probe.questions) {
		return nil, errOtherKey
	}
	own, others := r.answers, other.answers
	c, err := bootstrap(ctx, len(own.right), own.measure, others.measure)
	if err != nil {
		return nil, err
	}
	c.Gained, c.Lost = []Link{}, []Link{}
	for i, doc := range own.probe.Documents() {
		if (own.right[i] > 0) == (others.right[i] > 0) {
			continue
		}
		entity := doc.Clusters[0] // the pronouns, and then who they are
		link := newPassage(doc, own.categorizer).link(strconv.Itoa(i+1), plainMention(entity[len(entity)-1]), plainMention(entity[0]))
		if own.right[i] > 0 {
			c.Gained = append(c.Gained, link)
		} else {
			c.Lost = append(c.Lost, link)
		}
	}
	return c, nil
}
