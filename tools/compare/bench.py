"""Times lingmess and fastcoref in turns, on the same weights, texts and cores, and prints a Markdown table.

Allow ten to twenty minutes on two cores for the defaults. Loading and warming up are outside all rates.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from statistics import median
from typing import Any

import flops
import programs
import spacy
import standins
import texts
import torch
from programs import Ask, Json
from timing import in_turns, rate, spread

OURS = [programs.DRIVER, "serve"]
THEIRS = [sys.executable, Path(__file__).with_name("fastcoref_worker.py")]
ROWS = ["passages", "articles", "int8", "batch", "training", "adapters", "start", "memory"]
# Passages one by one, articles, and passages in one call.
SIZES = {"lingmess": (3, 1, 6), "f-coref": (30, 4, 64), "minilm": (30, 4, 64), "builtin": (30, 4, 64)}
SENTENCE = "Mara painted the lighthouse, and she was proud of it."


@dataclass
class Model:
    label: str
    ours: str
    folder: Path  # the same weights or shape, for fastcoref


@dataclass
class Row:
    label: str
    unit: str
    ours: list[float]
    theirs: list[float]
    operations: float = 0  # for each unit of a rate
    note: str = ""

    def markdown(self, matrix_rate: float) -> str:
        ratios = [ours / theirs if self.unit.endswith("/s") else theirs / ours for ours, theirs in zip(self.ours, self.theirs)]
        share = f"{median(self.ours) * self.operations / matrix_rate:.0%}" if self.operations else ""
        cells = [self.label, self.unit, spread(self.ours), spread(self.theirs), spread(ratios, "×") + self.note, share]
        return "| " + " | ".join(cells) + " |"


def resolving(model: Model, sizes: list[int], args: argparse.Namespace) -> Iterator[Row]:
    work, nlp = flops.Work(model.folder), spacy.blank("en")
    with ExitStack() as stack:

        def start(command: list[Any], **load: str) -> Ask:
            ask = stack.enter_context(programs.worker(command))
            ask(load)
            ask({"each": texts.passages(200)[-1:]})
            return ask

        sides = [start(OURS, load=model.ours, precision="fp32"), start(THEIRS, load=str(model.folder))]
        int8 = [start(OURS, load=model.ours, precision="int8")] if "int8" in args.rows else []
        for row, label, kind, inputs, more in [
            ("passages", "passages, one call each", "each", texts.passages(sizes[0]), []),
            ("int8" if int8 else "articles", "articles", "each", texts.articles(sizes[1]), int8),
            ("batch", "passages in one call", "together", texts.passages(sizes[2]), []),
        ]:
            if row not in args.rows:
                continue
            words = [[word.text for word in nlp(text)] for text in inputs]
            count = sum(map(len, words))
            ours, theirs, *quantized = in_turns(args.rounds, [partial(rate, ask, {kind: inputs}, count) for ask in sides + more])
            yield Row(f"{model.label}: {label} ({len(inputs)})", "words/s", ours, theirs, sum(map(work.of, words)) / count)
            for rates in quantized:
                gain = median(a / b for a, b in zip(rates, ours))
                note = f"; {gain:.2f}× our float32"
                yield Row(f"{model.label}: articles, ours in int8", "words/s", rates, theirs, sum(map(work.of, words)) / count, note)


def training(model: Model, docs: list[Json], args: argparse.Namespace, **adapters: int) -> Iterator[Row]:
    chapters = [{"tokens": doc["tokens"], "gold_clusters": doc["clusters"]} for doc in docs]
    request = {"train": str(model.folder), "chapters": chapters, "dropout": args.dropout, "attention_dropout": args.attention_dropout}
    work = flops.Work(model.folder)
    # Going backward takes two products for each, where all weights learn.
    operations = 0 if adapters else 3 * sum(work.of(doc["tokens"]) for doc in docs) / len(docs)
    label = f"{model.label}: training on documents ({len(docs)}), attention dropout {args.attention_dropout:g}"
    with programs.worker(OURS) as ours, programs.worker(THEIRS) as theirs:
        theirs({})  # Wait until it has started.
        rates = in_turns(args.rounds, [partial(rate, ask, request | adapters, len(docs)) for ask in (ours, theirs)])
        yield Row(label, "documents/s", rates[0], rates[1], operations)
        yield Row(f"{model.label}: peak memory of that", "MB", [ours({})["peak"] / 1e6], [theirs({})["peak"] / 1e6])


def first_answer(model: Model, loader: str, args: argparse.Namespace) -> Row:
    def seconds(command: list[Any]) -> float:
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            assert process.stdout
            answered = process.stdout.read(1)
            took = time.perf_counter() - start
            process.communicate()
        if process.returncode or not answered:
            sys.exit(f"{command} failed")
        return took

    ours = [programs.LINGMESS, "resolve", "--model", model.ours, "--format", "jsonl", "--text", SENTENCE]
    theirs = [sys.executable, "-c", f"{loader}\nprint(model.predict({SENTENCE!r}).get_clusters(), flush=True)"]
    times = in_turns(args.rounds, [partial(seconds, ours), partial(seconds, theirs)])
    return Row(f"{model.label}: from start to first answer", "s", times[0], times[1])


def peak_memory(model: Model, articles: int) -> Row:
    def megabytes(command: list[Any], name: str) -> list[float]:
        with programs.worker(command) as ask:
            ask({"load": name})
            return [ask({"each": texts.articles(articles)})["peak"] / 1e6]

    label = f"{model.label}: peak memory on articles ({articles})"
    return Row(label, "MB", megabytes(OURS, model.ours), megabytes(THEIRS, str(model.folder)))


def measure(args: argparse.Namespace, scratch: Path) -> Iterator[Row]:
    resolves = {"passages", "articles", "int8", "batch"} & set(args.rows)
    for key, name in (("lingmess", standins.LINGMESS), ("f-coref", standins.FCOREF)):
        if key in args.models and resolves:
            folder, published = standins.locate(name)
            label = name.split("/")[1] + ("" if published else " (stand-in)")
            yield from resolving(Model(label, str(folder), folder), args.sizes[key], args)
    if "minilm" in args.models:
        folder = standins.stand_in(standins.MINILM_6)
        model = Model("MiniLM-L6", str(folder), folder)
        if resolves:
            yield from resolving(model, args.sizes["minilm"], args)
        if "training" in args.rows:
            yield from training(model, texts.documents("litbank/train.jsonl.gz", 2100)[: args.chapters], args)  # of the mean length
    if "adapters" in args.rows:  # as the large model has them, against PEFT's
        folder = standins.stand_in(standins.LARGE_ENCODER)
        docs = texts.documents("ontogum/train.jsonl.gz", 850)[: args.chapters]
        yield from training(Model("large's shape, adapters", str(folder), folder), docs, args, lora_rank=16, freeze=8)
    if "builtin" in args.models:  # fastcoref has no cues, so it runs the same encoder and head without them.
        loader = programs.export(standins.stand_in(standins.MINILM_12), scratch)
        model = Model(Path(args.builtin).name, args.builtin, scratch)
        if resolves:
            yield from resolving(model, args.sizes["builtin"], args)
        if "start" in args.rows:
            yield first_answer(model, loader, args)
        if "memory" in args.rows:
            yield peak_memory(model, args.sizes["builtin"][1])


def ticks() -> tuple[int, int]:
    """The time that a virtual machine's host has withheld from its cores, and that time plus their busy time."""
    user, nice, system, _, _, irq, soft_irq, stolen = map(int, Path("/proc/stat").read_text().split()[1:9])
    return stolen, user + nice + system + irq + soft_irq + stolen


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--models", nargs="+", choices=SIZES, default=list(SIZES), help="the shapes to run")
    owners = "int8 brings articles; training is minilm's; adapters have large's shape; start and memory are builtin's"
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS, help=owners)
    parser.add_argument("--rounds", type=int, default=3, help="turns of each side")
    parser.add_argument("--threads", type=int, default=torch.get_num_threads(), help="for both sides; choose the cores with taskset")
    for key, sizes in SIZES.items():
        names = ("PASSAGES", "ARTICLES", "BATCH")
        parser.add_argument(f"--{key}-sizes", dest=key + " sizes", nargs=3, type=int, default=sizes, metavar=names, help="texts a turn")
    parser.add_argument("--chapters", type=int, default=2, help="training steps a turn")
    parser.add_argument("--dropout", type=float, default=0.1, help="of the encoder and the head, in training")
    parser.add_argument("--attention-dropout", type=float, default=0.0, help="in training")
    parser.add_argument("--builtin", default="builtin", metavar="MODEL", help="a model to take the built-in one's place")
    args = parser.parse_args()
    args.sizes = {key: vars(args)[key + " sizes"] for key in SIZES}
    if min(args.rounds, args.threads, args.chapters, *map(min, args.sizes.values())) < 1:
        parser.error("counts must be 1 or more")
    return args


def main() -> None:
    args = parse_arguments()
    os.environ.update(OMP_NUM_THREADS=str(args.threads), MKL_NUM_THREADS=str(args.threads), CUDA_VISIBLE_DEVICES="")
    torch.set_num_threads(args.threads)
    matrix_rate = flops.matrix_rate()
    processor = Path("/proc/cpuinfo").read_text().split("model name")[1].splitlines()[0].strip(":\t ")
    print(f"{processor}; threads: {args.threads}; float32 matrix rate: {matrix_rate / 1e9:.0f} GFLOP/s.")
    print(", ".join(f"{package} {version(package)}" for package in ("fastcoref", "torch", "transformers")) + ".")
    print(f"Medians of {args.rounds} rounds, with the least and the most; ratios are taken within a round.\n")
    print("| | Unit | lingmess | fastcoref | Better by | Share of the matrix rate |\n|---|---|---|---|---|---|", flush=True)
    before = ticks()
    with tempfile.TemporaryDirectory() as scratch:
        for row in measure(args, Path(scratch)):
            print(row.markdown(matrix_rate), flush=True)
    stolen, wanted = (now - then for now, then in zip(ticks(), before))
    print(f"\nThe matrix rate at the end: {flops.matrix_rate() / 1e9:.0f} GFLOP/s.")
    print(f"The host withheld {stolen / max(wanted, 1):.0%} of the cores' time.")


if __name__ == "__main__":
    main()
