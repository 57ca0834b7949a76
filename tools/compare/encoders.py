"""Runs a bare encoder with transformers, on the segments that lingmess would cut."""

from pathlib import Path
from typing import Any

import texts
import torch
from transformers import AutoModel, AutoTokenizer

MODERNBERT, XLM_ROBERTA = "answerdotai/ModernBERT-base", "FacebookAI/xlm-roberta-base"

Segments = list[list[int]]


def chapter() -> list[str]:
    """The words of a LitBank chapter of the mean length, which fit one window."""
    return texts.documents("litbank/train.jsonl.gz", 2100)[0]["tokens"]


class Encoder:
    def __init__(self, name: str | Path, layers: int | None = None) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True)
        self.network = AutoModel.from_pretrained(name, **({"num_hidden_layers": layers} if layers else {})).eval()
        self.reads_whole = self.network.config.model_type == "modernbert"

    def segments(self, words: list[str]) -> Segments:
        ids = self.tokenizer(words, is_split_into_words=True)["input_ids"]
        return [ids] if self.reads_whole else [ids[start : start + 512] for start in range(0, len(ids), 512)]

    @torch.inference_mode()
    def hidden(self, segments: Segments) -> Any:
        """[subwords, hidden]. Each segment has a call of its own, so that no time goes on padding."""
        return torch.cat([self.network(torch.tensor([segment])).last_hidden_state[0] for segment in segments]).numpy()
