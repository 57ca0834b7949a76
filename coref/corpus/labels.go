package corpus

import (
	"fmt"
	"slices"

	"lingmess/coref/internal/labelling"
	"lingmess/coref/internal/locate"
)

// predictionFields are where other systems put their clusters, when they write them into the key's own line.
var predictionFields = []string{"predicted_clusters", "pred_clusters", "predict_clusters"}

// WithClusters returns a copy of d that has other labels, such as a prediction. It keeps nothing of the old ones, even
// where the two agree: no types, no declared heads and no zero mentions.
func (d *Document) WithClusters(clusters [][]Span) *Document {
	labelled := *d
	labelled.Clusters, labelled.Types, labelled.relabelled = clusters, nil, true
	return &labelled
}

// Prediction returns d with the clusters of its field "predicted_clusters", which other systems write beside the
// true ones. It returns nil if d has no such field, or has been given other clusters by [Document.WithClusters].
func (d *Document) Prediction() (*Document, error) {
	at := slices.IndexFunc(predictionFields, func(name string) bool { return d.Fields[name] != nil })
	if at < 0 || d.relabelled {
		return nil, nil
	}
	name := predictionFields[at]
	clusters, err := jsonObject(d.Fields).spans(name)
	if err == nil && clusters == nil {
		err = fmt.Errorf("%q is null", name)
	}
	prediction := d.WithClusters(slices.DeleteFunc(clusters, func(c []Span) bool { return len(c) == 0 }))
	if err == nil {
		err = prediction.validate()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: in the prediction: %w", locate.Document(d.Place, d.Key), err)
	}
	return prediction, nil
}

// MarksSingletons tells a corpus that labels every mention from one with a few stray clusters of one.
// It passes over the documents that are labelled only in part.
func MarksSingletons(docs []*Document) bool {
	clusters, singletons := 0, 0
	for _, doc := range docs {
		if doc == nil {
			continue
		}
		if partial, _ := labelling.IsPartial(doc.Fields); partial {
			continue
		}
		for _, cluster := range doc.Clusters {
			if clusters++; len(cluster) == 1 {
				singletons++
			}
		}
	}
	return 10*singletons > clusters
}
