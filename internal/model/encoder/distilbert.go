package encoder

import "encoding/json"

// configureDistilBERT: BERT under other names, without token types, and with a fixed ε.
func configureDistilBERT(config *Config, raw []byte) error {
	config.TokenTypes, config.ownEps = 0, 1e-12
	config.names = layerNames{
		layers:          "transformer.layer",
		queryKeyValue:   "attention.q_lin+k_lin+v_lin",
		attentionOutput: "attention.out_lin",
		attentionNorm:   "sa_layer_norm",
		intermediate:    "ffn.lin1",
		output:          "ffn.lin2",
		outputNorm:      "output_layer_norm",
	}
	activation := "gelu"
	err := json.Unmarshal(raw, &struct {
		Hidden       *int     `json:"dim"`
		Layers       *int     `json:"n_layers"`
		Heads        *int     `json:"n_heads"`
		Intermediate *int     `json:"hidden_dim"`
		Activation   *string  `json:"activation"`
		Dropout      *float64 `json:"dropout"`
	}{&config.Hidden, &config.Layers, &config.Heads, &config.Intermediate, &activation, &config.Dropout})
	config.setActivation(activation)
	return err
}
