package encoder

import (
	"encoding/json"
	"fmt"
	"slices"
)

// configureLongformer: RoBERTa, where each layer attends within half its window. LingMess uses no global attention.
func configureLongformer(config *Config, raw []byte) error {
	var fields struct {
		Window json.RawMessage `json:"attention_window"`
	}
	if err := json.Unmarshal(raw, &fields); err != nil {
		return err
	}
	var windows []int
	if one := 0; json.Unmarshal(fields.Window, &one) == nil {
		windows = slices.Repeat([]int{one}, max(config.Layers, 0))
	} else if err := json.Unmarshal(fields.Window, &windows); err != nil {
		return fmt.Errorf("attention_window is neither a number nor a list: %w", err)
	}
	if len(windows) == 0 || len(windows) != config.Layers || slices.Min(windows) < 2 {
		return fmt.Errorf("attention_window %v needs a width of 2 or more for each of the %d layers", windows, config.Layers)
	}
	for _, window := range windows {
		config.radius = append(config.radius, window/2)
	}
	return configureRoBERTa(config, raw)
}
