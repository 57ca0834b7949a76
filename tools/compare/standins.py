"""Finds the published checkpoints, or builds models of their shapes and file layout with fastcoref.

Their heads are random, but scaled so that they behave like trained ones: many kept spans are single words, so pairs
of all types occur; some spans get a link and some none; and scores lie far enough apart for ties to be rare.
"""

import shutil
import sys
from pathlib import Path
from typing import Any

import reference
import texts
import torch
from fastcoref.utilities.collate import LeftOversCollator
from huggingface_hub import snapshot_download
from transformers import (
    AutoConfig,
    AutoModel,
    AutoTokenizer,
    DebertaV2Config,
    LongformerConfig,
    LongformerTokenizerFast,
)

LINGMESS, FCOREF = "biu-nlp/lingmess-coref", "biu-nlp/f-coref"
MINILM_6, MINILM_12 = "sentence-transformers/all-MiniLM-L6-v2", "sentence-transformers/all-MiniLM-L12-v2"
LARGE_ENCODER = "FacebookAI/roberta-large"
SMALL_ENCODER = "distilbert/distilroberta-base"  # F-coref's, and its vocabulary is Longformer's too
DEBERTA = "random-deberta-v3"

# Beside the Python environment. Raise the number when the models or what is recorded of them change.
CACHE = Path(sys.prefix).parent / "stand-ins-1"


def locate(name: str) -> tuple[Path, bool]:
    """A checkpoint's folder, and whether it holds the published weights."""
    try:
        folder = Path(snapshot_download(name, allow_patterns=["*.json", "*.txt", "pytorch_model.bin"]))
        if (folder / "pytorch_model.bin").exists():
            return folder, True
    except OSError as error:
        print(f"the hub does not serve {name} ({type(error).__name__}): using a stand-in", file=sys.stderr)
    return stand_in(name), False


def stand_in(name: str) -> Path:
    """A model of a published one's shape, or a pretrained encoder with the LingMess head."""
    folder = CACHE / name
    if not folder.exists():
        partial = folder.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        torch.manual_seed(0)
        with torch.no_grad():
            network, tokenizer = lingmess() if name == LINGMESS else fcoref() if name == FCOREF else with_head(name)
            scale_head(network.eval(), tokenizer)
        reference.save(network, tokenizer, partial, pickled=True)
        partial.rename(folder)
    return folder


def deberta() -> Path:
    """A bare encoder with random weights, and with the width, positions and buckets of DeBERTa-v3's base model."""
    folder = CACHE / DEBERTA
    if not (folder / "tokenizer.json").exists():
        tokenizer = AutoTokenizer.from_pretrained(MINILM_6)
        config = DebertaV2Config(
            vocab_size=len(tokenizer), hidden_size=768, intermediate_size=3072, num_hidden_layers=4, num_attention_heads=12,
            relative_attention=True, position_buckets=256, norm_rel_ebd="layer_norm", share_att_key=True, pos_att_type="p2c|c2p",
            position_biased_input=False, initializer_range=0.04,  # Else attention is uniform, and hardly matters.
        )
        torch.manual_seed(0)
        AutoModel.from_config(config).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
    return folder


def head(ffnn: int, top_lambda: float) -> reference.Json:
    return {"ffnn_size": ffnn, "top_lambda": top_lambda, "max_span_length": 30, "max_segment_len": 512, "dropout_prob": 0.3}


def lingmess() -> tuple[Any, Any]:
    config = LongformerConfig(
        vocab_size=50265, hidden_size=1024, intermediate_size=4096, num_hidden_layers=24, num_attention_heads=16,
        attention_window=[512] * 24, max_position_embeddings=4098, type_vocab_size=1, layer_norm_eps=1e-5,
        coref_head=head(2048, 0.4) | {"max_doc_len": 4096},
    )
    network = reference.build(config, reference.LINGMESS)
    for name, weight in network.longformer.named_parameters():
        if name.endswith("output.dense.weight"):  # Else 24 random layers make all subwords alike.
            weight.mul_(0.3)
        elif name.endswith("query.weight"):  # Else attention is uniform, and hardly matters.
            weight.mul_(4)
        elif name.endswith("bias"):
            weight.normal_(std=0.01)
    return network, LongformerTokenizerFast.from_pretrained(SMALL_ENCODER, add_prefix_space=True)


def fcoref() -> tuple[Any, Any]:
    config = AutoConfig.from_pretrained(SMALL_ENCODER)
    config.coref_head = head(1024, 0.25)
    network = reference.build(config, reference.FCOREF)
    network.roberta.load_state_dict(AutoModel.from_pretrained(SMALL_ENCODER).state_dict())
    return network, AutoTokenizer.from_pretrained(SMALL_ENCODER, add_prefix_space=True)


def with_head(name: str) -> tuple[Any, Any]:
    config = AutoConfig.from_pretrained(name)
    config.coref_head = head(256, 0.4)
    if name == LARGE_ENCODER:  # the large model's shape
        config.num_hidden_layers, config.coref_head = 20, head(384, 0.4)
    network = reference.build(config, reference.LINGMESS)
    network.base_model.load_state_dict(AutoModel.from_pretrained(name, config=config).state_dict())
    return network, AutoTokenizer.from_pretrained(name, add_prefix_space=name == LARGE_ENCODER)


def scale_head(network: Any, tokenizer: Any) -> None:
    def batch(text: str) -> Any:
        return reference.batch_of({"tokens": text.split()}, tokenizer, LeftOversCollator(tokenizer, "cpu", 512))

    *others, passage = texts.passages(200)[-4:]
    hidden, width = network.forward_transformer(batch(" ".join(others)))[0][0], network.ffnn_size

    start, end = network.start_mention_mlp.dense, network.end_mention_mlp.dense
    end.weight.add_(start.weight)  # Alike, so that the identity below favours spans of one subword.
    for name, module in network.named_children():
        if "mlp" in name:  # Centre its input, most of which all subwords share.
            module.dense.weight.div_(((hidden - hidden.mean(0)) @ module.dense.weight.T).std())
            module.dense.bias.copy_(-module.dense.weight @ hidden.mean(0))
    for name, weight in network.named_parameters():
        if name.startswith(("antecedent", "mention")):
            weight.normal_(std=1 / width if weight.shape[-2:] == (width, width) else 0.3 / width**0.5)
    network.mention_s2e_classifier.weight.add_(torch.eye(width), alpha=3.5 / width)

    best = network(batch(passage), return_all_outputs=True)[3][0, 1:, :-1].max(-1).values
    network.mention_start_classifier.bias.sub_(best.quantile(0.5) / 2)
