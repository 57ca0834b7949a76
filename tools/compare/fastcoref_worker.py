"""fastcoref's side of the benchmark. It takes the requests that driver/serve.go describes."""

import json
import sys
import time
from pathlib import Path
from typing import Any

import reference
import torch
from peft import LoraConfig, inject_adapter_in_model
from reference import Json


class Trainer:
    """The steps of fastcoref's CorefTrainer, which itself builds only the F-coref head and needs wandb."""

    def __init__(self, request: Json) -> None:
        self.resolver = reference.load(request["train"])
        self.network = self.resolver.model.train()
        if rank := request.get("lora_rank"):
            encoder = self.network.base_model
            layers = list(range(request["freeze"], encoder.config.num_hidden_layers))
            inject_adapter_in_model(LoraConfig(r=rank, target_modules=["query", "key", "value", "dense"], layers_to_transform=layers), encoder)
        for name, module in self.network.named_modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = request["attention_dropout" if name.endswith("attention.self.dropout") else "dropout"]
            if name.endswith("attention.self"):  # The fused attention keeps its own copy of the rate.
                module.dropout_prob = request["attention_dropout"]
        self.optimizer = torch.optim.AdamW(self.network.parameters(), lr=1e-5, betas=(0.9, 0.98), eps=1e-6)
        self.step(request["chapters"][0])  # The first step makes the optimizer's state.

    def step(self, chapter: Json) -> float:
        batch = reference.batch_of(chapter, self.resolver.tokenizer, self.resolver.collator)
        start = time.perf_counter()
        self.network.zero_grad()
        self.network(batch, gold_clusters=batch["gold_clusters"])[0].backward()
        self.optimizer.step()
        return time.perf_counter() - start


def peak_memory() -> int:
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024


def main() -> None:
    resolver: Any = None
    trainer = None
    for request in map(json.loads, sys.stdin):
        start = time.perf_counter()
        if "load" in request:
            resolver = reference.load(request["load"])
        for text in request.get("each", []):
            resolver.predict(text)
        if "together" in request:
            resolver.predict(request["together"])
        seconds = time.perf_counter() - start
        if "train" in request:
            trainer = trainer or Trainer(request)
            seconds = sum(map(trainer.step, request["chapters"]))
        print(json.dumps({"seconds": seconds, "peak": peak_memory()}), flush=True)


if __name__ == "__main__":
    main()
