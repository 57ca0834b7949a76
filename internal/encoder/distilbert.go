package encoder

import "encoding/json"

// configureDistilBERT: BERT under other names, without token types.
func configureDistilBERT(config *Config, raw []byte) error {
	config.TokenTypes = 0
	config.names = layerNames{
		layers:        "transformer.layer",
		queryKeyValue: "attention.q_lin+k_lin+v_lin",
		mix:           "attention.out_lin",
		attentionNorm: "sa_layer_norm",
		expand:        "ffn.lin1",
		contract:      "ffn.lin2",
		outputNorm:    "output_layer_norm",
	}
	return json.Unmarshal(raw, &struct {
		Hidden       *int     `json:"dim"`
		Layers       *int     `json:"n_layers"`
		Heads        *int     `json:"n_heads"`
		Intermediate *int     `json:"hidden_dim"`
		Activation   *string  `json:"activation"`
		Dropout      *float64 `json:"dropout"`
	}{&config.Hidden, &config.Layers, &config.Heads, &config.Intermediate, &config.Activation, &config.Dropout})
}
