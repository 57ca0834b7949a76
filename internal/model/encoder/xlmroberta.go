package encoder

// configureXLMRoBERTa: RoBERTa, down to the names of its weights, with a vocabulary for a hundred languages.
// The multilingual MiniLM has that vocabulary too, but is a BERT.
func configureXLMRoBERTa(config *Config, raw []byte) error {
	config.Prefix = "roberta"
	return configureRoBERTa(config, raw)
}
