"""Times encoders alone, in lingmess and in transformers, in turns on the same subwords and cores. Prints a Markdown table."""

import argparse
import os
import time
from collections.abc import Iterator
from functools import partial

import programs
import texts
import torch
from encoders import MODERNBERT, XLM_ROBERTA, Encoder, Segments, chapter
from timing import in_turns, rate, spread


def inputs(kind: str) -> list[list[str]]:
    if kind == "chapters":
        return [chapter()]
    return [text.split() for text in (texts.passages(5) if kind == "passages" else texts.articles(1))]


def their_rate(encoder: Encoder, docs: list[Segments], subwords: int) -> float:
    start = time.perf_counter()
    for segments in docs:
        encoder.hidden(segments)
    return subwords / (time.perf_counter() - start)


def rows(name: str, args: argparse.Namespace) -> Iterator[list[str]]:
    encoder = Encoder(name)
    with programs.worker([programs.DRIVER, "encode", name]) as ask:
        for count, kind in enumerate(args.texts):
            docs = [encoder.segments(words) for words in inputs(kind)]
            subwords = sum(len(segment) for segments in docs for segment in segments)
            if count == 0:  # Loading and warming up are outside all rates.
                short = [docs[0][0][:100]]
                encoder.hidden(short)
                for int8 in (False, True):
                    ask({"texts": [short], "int8": int8})
            sides = [partial(rate, ask, {"texts": docs, "int8": int8}, subwords) for int8 in (False, True)]
            theirs, *ours = in_turns(args.rounds, [partial(their_rate, encoder, docs, subwords), *sides])
            ratios = [spread([a / b for a, b in zip(rates, theirs)], "×") for rates in ours]
            label = f"{name.split('/')[-1]}: {kind} ({len(docs)}, of {subwords // len(docs):,} subwords)"
            yield [label, spread(theirs), spread(ours[0]), ratios[0], spread(ours[1]), ratios[1]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    kinds = ["passages", "articles", "chapters"]
    parser.add_argument("--encoders", nargs="+", default=[MODERNBERT, XLM_ROBERTA], help="folders, or names on the hub")
    parser.add_argument("--texts", nargs="+", choices=kinds, default=kinds, help="each text is a pass of its own")
    parser.add_argument("--rounds", type=int, default=3, help="turns of each side")
    parser.add_argument("--threads", type=int, default=torch.get_num_threads(), help="for both sides")
    args = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS=str(args.threads), MKL_NUM_THREADS=str(args.threads))
    torch.set_num_threads(args.threads)
    print("| Encoder alone, subwords/s | transformers | lingmess | Better by | In int8 | Better by |\n|---|---|---|---|---|---|")
    for name in args.encoders:
        for row in rows(name, args):
            print("| " + " | ".join(row) + " |", flush=True)


if __name__ == "__main__":
    main()
