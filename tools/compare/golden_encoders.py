"""Has transformers save tiny encoders with random weights, and records their hidden states and gradients.

Usage: golden_encoders.py FOLDER

Each is saved with its masked-language head, so that its weights have the prefix that they have on the hub.
"""

import shutil
import sys
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from transformers import (
    AutoModelForMaskedLM,
    DebertaV2Config,
    ModernBertConfig,
    XLMRobertaConfig,
)

# The longest is longer than a block of queries, a sliding window, and the furthest distance that DeBERTa tells apart.
SEGMENTS = [9, 90, 2]

# The vocabulary is that of the golden model, whose tokenizer the tests lend to these.
SIZES: dict[str, Any] = {"vocab_size": 520, "hidden_size": 16, "intermediate_size": 24, "num_attention_heads": 2}
CONFIGS = {
    "xlm-roberta": XLMRobertaConfig(num_hidden_layers=2, max_position_embeddings=130, type_vocab_size=1, layer_norm_eps=1e-5, **SIZES),
    "modernbert": ModernBertConfig(
        num_hidden_layers=4, max_position_embeddings=512, local_attention=8, reference_compile=False,
        bos_token_id=0, cls_token_id=0, pad_token_id=1, eos_token_id=2, sep_token_id=2, **SIZES,
    ),
    "deberta-v3": DebertaV2Config(
        num_hidden_layers=2, max_position_embeddings=128, relative_attention=True, position_buckets=16, max_relative_positions=48,
        norm_rel_ebd="layer_norm", share_att_key=True, pos_att_type="p2c|c2p", position_biased_input=False, **SIZES,
    ),
}


def write_encoder(folder: Path, config: Any) -> None:
    torch.manual_seed(0)
    network = AutoModelForMaskedLM.from_config(config).eval()
    with torch.no_grad():  # Fresh norms and biases would do nothing, and fresh attention is nearly uniform.
        for name, weight in network.named_parameters():
            weight.normal_(mean=1 if weight.dim() == 1 and name.endswith("weight") else 0, std=0.25)
    shutil.rmtree(folder, ignore_errors=True)
    network.save_pretrained(folder)

    ids = torch.randint(5, 100, [sum(SEGMENTS)])  # None is a special token.
    hidden = torch.cat([network.base_model(segment[None]).last_hidden_state[0] for segment in ids.split(SEGMENTS)])
    probe = torch.randn_like(hidden) / len(ids) ** 0.5
    (hidden * probe).sum().backward()
    gradients = {"gradient." + name: weight.grad for name, weight in network.named_parameters() if weight.grad is not None}
    values = {"ids": ids.float(), "segments": torch.tensor(SEGMENTS).float(), "hidden": hidden.detach(), "probe": probe}
    (folder / "expected").mkdir()
    save_file(values | gradients, folder / "expected" / "model.safetensors")


def main() -> None:
    torch.set_num_threads(1)
    for name, config in CONFIGS.items():
        write_encoder(Path(sys.argv[1], "encoders", name), config)


if __name__ == "__main__":
    main()
