"""Compares lingmess with fastcoref, transformers and PEFT at full size, and prints the results as Markdown."""

import argparse
import hashlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path
from typing import Any
from unittest import mock

import hub_server
import numpy as np
import programs
import reference
import spacy
import standins
import texts
from agreement import Tally, gap, require
from encoders import MODERNBERT, XLM_ROBERTA, Encoder, chapter
from fastcoref.utilities.collate import PadCollator
from peft import PeftModel
from reference import Json

ENCODERS = [
    "FacebookAI/roberta-base", "distilbert/distilbert-base-uncased", MODERNBERT, XLM_ROBERTA,
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", standins.DEBERTA,
]
ENCODER_TOLERANCE = 1e-4
ADAPTER_TOLERANCE = 1e-3  # Merging adds in another order than PEFT does, in every dense layer.


def real_texts(count: int) -> list[Json]:
    """Three articles, of which one has speakers, and then passages. The articles are longer than a segment or a band."""
    corpus = texts.documents("ontogum/dev.jsonl.gz", 700)
    chosen = [doc for doc in corpus if "speakers" not in doc][:2] + [doc for doc in corpus if len(set(doc.get("speakers", []))) > 2][:1]
    docs: list[Json] = [{key: doc[key] for key in ("doc_key", "tokens", "speakers") if key in doc} for doc in chosen]
    nlp = spacy.blank("en")
    docs += [{"doc_key": f"gap-{i + 1}", "tokens": [word.text for word in nlp(text)]} for i, text in enumerate(texts.passages(count))]
    return docs[:count]


def recorded(folder: Path, docs: list[Json]) -> Iterator[Json]:
    """fastcoref's values, which are computed once and kept."""
    load = cache(reference.load)
    for doc in docs:
        path = standins.CACHE / "traces" / hashlib.sha256(json.dumps([str(folder), doc]).encode()).hexdigest()
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.with_suffix(".partial").write_text(json.dumps(reference.trace(load(folder), doc)))
            path.with_suffix(".partial").rename(path)
        yield json.loads(path.read_text())


@contextmanager
def stand_in_hub(name: str, folder: Path) -> Iterator[None]:
    """Makes the programs that start meanwhile fetch name from a local server, into an empty cache."""
    with hub_server.serve(name, folder) as endpoint, tempfile.TemporaryDirectory(dir=standins.CACHE) as home:
        others = {key: value for key, value in os.environ.items() if not key.startswith(("HF_", "HUGGING"))}
        with mock.patch.dict(os.environ, others | {"HF_ENDPOINT": endpoint, "HF_HOME": home}, clear=True):
            yield


def compare_checkpoint(name: str, docs: list[Json]) -> Json:
    folder, published = standins.locate(name)
    with nullcontext() if published else stand_in_hub(name, folder):
        stages, clusters = programs.pipe([programs.DRIVER, "trace", name], docs), programs.clusters(name, docs)
        with programs.worker([programs.DRIVER, "serve"]) as ask:
            before, after = ask({})["peak"], ask({"load": name, "precision": "fp32"})["peak"]
    expected, tally = list(recorded(folder, docs)), Tally()
    for want, our_stages, our_clusters in zip(expected, stages, clusters):
        tally.add_stages(want, our_stages)
        tally.add_clusters(want, our_clusters)
    found = sum(map(bool, clusters))
    require(found > len(docs) / 2, {"doc_key": name}, "most texts have no clusters")
    size = (folder / "pytorch_model.bin").stat().st_size
    return {
        "": f"`{name}`",
        "Weights": "published" if published else "stand-in",
        "Texts with clusters": f"{found} of {len(docs)}",
        "Subwords in the articles": ", ".join(str(len(want["input_ids"])) for want in expected[:3]),
        "Kept spans, all equal": f"{tally.spans:,}",
        "Links, all equal": f"{tally.links:,}",
        "Entities (mentions), all equal": f"{tally.entities:,} ({tally.mentions:,})",
        "Mentions set aside": tally.set_aside,
        "Pair scores": f"{tally.pairs:,}",
        "Largest difference of a score": f"{tally.score:.0e}",
        "Largest difference of a hidden value": f"{tally.hidden:.0e}",
        "Least lead of a best candidate": f"{tally.closest_link:.0e}",
        "Weights file": f"{size / 1e6:,.0f} MB",
        "Peak memory of loading": f"{after / 1e6:,.0f} MB ({after / size:.2f}×)",
        "The same, less the idle process": f"{(after - before) / 1e6:,.0f} MB ({(after - before) / size:.2f}×)",
    }


def compare_encoder(name: str, docs: list[Json]) -> Json:
    """Compares all hidden values of a bare encoder with those of transformers, in each way that lingmess builds it."""
    source = str(standins.deberta()) if name == standins.DEBERTA else name
    encoder = Encoder(source)
    if encoder.reads_whole:  # Rotary positions are least exact far into a text.
        docs = [*docs, {"doc_key": "chapter", "tokens": chapter()}]
    inputs = [encoder.segments(doc["tokens"]) for doc in docs]
    traces = programs.pipe([programs.DRIVER, "trace", source], docs)
    for doc, segments, trace in zip(docs, inputs, traces):
        require([id_ for segment in segments for id_ in segment] == trace["input_ids"], doc, "the subwords differ")
    requests = [{"texts": inputs, "hidden": True, "int8": int8} for int8 in (False, True)]
    inference, int8 = (np.array(answer["hidden"]) for answer in programs.pipe([programs.DRIVER, "encode", source], requests))
    training = np.concatenate([trace["hidden"] for trace in traces])

    def theirs() -> Any:
        return np.concatenate([encoder.hidden(segments) for segments in inputs]).ravel()

    want = theirs()
    differences = np.abs(np.stack([inference, training]) - want)
    close, rounding = (differences <= ENCODER_TOLERANCE).mean(axis=1).min(), 0.0
    if close < 1:  # A few of ModernBERT's values are not that exact in float32, whoever computes them.
        encoder.network.double()
        rounding = gap(theirs(), want)
        require(close >= 0.999 and differences.max() <= 2 * rounding, {"doc_key": name}, f"hidden states differ by {differences.max():.1e}")
    return {
        "": f"`{name}`",
        "Subwords, all equal": f"{sum(len(trace['input_ids']) for trace in traces):,}",
        "Largest difference, as a resolver builds it": f"{differences[0].max():.0e}",
        "Largest difference, as training builds it": f"{differences[1].max():.0e}",
        "Values within 1e-4": f"{close:.2%}" if rounding else "all",
        "Largest difference of transformers from itself in float64": f"{rounding:.0e}" if rounding else "",
        "Relative error in int8": f"{np.linalg.norm(int8 - want) / np.linalg.norm(want):.1%}",
    }


def compare_adapters(folder: str, docs: list[Json]) -> Json:
    """Has PEFT apply a folder's adapters to their base, which lingmess merges them into."""
    base = json.loads(Path(folder, "adapter_config.json").read_text())["base_model_name_or_path"]
    encoder = Encoder(base, layers=json.loads(Path(folder, "config.json").read_text())["num_hidden_layers"])
    inputs = [encoder.segments(doc["tokens"]) for doc in docs]
    (answer,) = programs.pipe([programs.DRIVER, "encode", folder], [{"texts": inputs, "hidden": True}])

    def theirs() -> Any:
        return np.concatenate([encoder.hidden(segments) for segments in inputs]).ravel()

    without = theirs()
    encoder.network = PeftModel.from_pretrained(encoder.network, folder).eval()
    difference, effect = gap(np.array(answer["hidden"]), theirs()), gap(np.array(answer["hidden"]), without)
    require(difference <= ADAPTER_TOLERANCE < effect, {"doc_key": folder}, f"hidden states differ by {difference:.1e}")
    return {
        "": f"`{base}`",
        "Subwords": f"{sum(len(segment) for segments in inputs for segment in segments):,}",
        "Largest difference from PEFT": f"{difference:.0e}",
        "Largest difference from the base alone": f"{effect:.1f}",
    }


def compare_export(model: str, docs: list[Json]) -> Json:
    """Loads an export with the very lines that the command prints, and compares it with the original."""
    if (known := Path(model, "expected.jsonl")).exists():  # A tiny model finds little in other texts than these.
        docs = docs + [{key: doc[key] for key in ("doc_key", "tokens")} for doc in map(json.loads, known.read_bytes().splitlines())]
    tally, name = Tally(), Path(model).name
    with tempfile.TemporaryDirectory() as folder:
        scope: dict[str, Any] = {}
        exec(programs.export(model, Path(folder)), scope)  # noqa: S102
        resolver = scope["model"]
        resolver.enable_progress_bar, config = False, resolver.model.config
        limit = resolver.max_doc_len or (config.max_position_embeddings - 2 if isinstance(resolver.collator, PadCollator) else 4096)
        docs = [doc for doc in docs if len(resolver.tokenizer(doc["tokens"], is_split_into_words=True)["input_ids"]) <= limit]
        if config.lingmess.pop("tidy_spans", False):  # fastcoref has no such rule, so compare without it, as `export` advises.
            path, model = Path(folder, "config.json"), folder
            path.write_text(json.dumps(json.loads(path.read_text()) | {"lingmess": config.lingmess}))
        quotes = str.maketrans("‘’“”", "''\"\"") if "straight_quotes" in config.lingmess else {}

        for doc, stages, clusters in zip(docs, programs.pipe([programs.DRIVER, "trace", model], docs), programs.clusters(model, docs)):
            tokens = [word.translate(quotes) for word in doc["tokens"]]
            want = reference.trace(resolver, doc | {"tokens": tokens})
            predicted = resolver.predict(tokens, is_split_into_words=True).clusters
            require(want["subword_clusters"] == [list(map(list, cluster)) for cluster in predicted], doc, "predict differs from the trace")
            tally.add_stages(want, stages)
            tally.add_clusters(want, clusters)
    require(tally.entities, {"doc_key": name}, "there are no clusters")
    return {
        "": f"`{name}`",
        "Texts": len(docs),
        "Entities (mentions), all equal": f"{tally.entities:,} ({tally.mentions:,})",
        "Mentions set aside": tally.set_aside,
        "Largest difference of a score": f"{tally.score:.0e}",
    }


def print_table(title: str, columns: list[Json]) -> None:
    rows = [[label, *(column[label] for column in columns)] for label in columns[0]]
    rows.insert(1, ["---"] * len(rows[0]))
    print(f"## {title}\n", *("| " + " | ".join(map(str, row)) + " |" for row in rows), "", sep="\n", flush=True)


def main() -> None:
    small = [*programs.ROOT.glob("internal/testutil/testdata/*/config.json"), *texts.SHARED.glob("reference/*/config.json")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=int, default=50, help="how many texts, three articles among them")
    checkpoints = [standins.FCOREF, standins.LINGMESS]
    parser.add_argument("--checkpoints", nargs="*", default=checkpoints, choices=checkpoints)
    parser.add_argument("--encoders", nargs="*", default=ENCODERS)
    parser.add_argument("--adapters", nargs="*", default=[str(programs.ROOT / "coref" / "large" / "model")])
    parser.add_argument("--exports", nargs="*", default=sorted(str(path.parent) for path in small))
    args = parser.parse_args()

    docs = real_texts(args.texts)
    silent = [doc for doc in docs if "speakers" not in doc]
    print(subprocess.check_output([programs.LINGMESS, "--version"], text=True))
    for title, compare, names, inputs in [
        ("Checkpoints", compare_checkpoint, args.checkpoints, docs),
        ("Encoders", compare_encoder, args.encoders, silent[1:6]),
        ("Adapters", compare_adapters, args.adapters, silent[1:6]),
        ("Exports", compare_export, args.exports, silent),
    ]:
        if names:
            columns = []
            for name in names:
                columns.append(compare(name, inputs))
                print(f"{name} agrees", file=sys.stderr)
            print_table(title, columns)


if __name__ == "__main__":
    main()
