"""Times lingmess's whole pipeline against ONNX Runtime's encoder alone, in turns, and prints a Markdown table.

lingmess starts from raw articles, one call each, and ends with named entities. ONNX Runtime is handed the segments of
subword ids that lingmess's encoder reads, and ends with their vectors.
"""

import argparse
import os
import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path

import programs
import standins
import texts
from timing import in_turns, rate, ratios, spread

THEIRS = [sys.executable, Path(__file__).with_name("onnx_worker.py")]
# The built-in model's cues keep it from being exported, so ONNX Runtime runs the encoder that it was trained from.
ENCODERS = {"minilm": standins.MINILM_6, "builtin": standins.MINILM_12}
PRECISIONS = ["int8", "fp32"]


def row(key: str, precision: str, args: argparse.Namespace) -> list[str]:
    folder, articles = str(standins.stand_in(ENCODERS[key])), texts.articles(args.articles)
    label, model = ("MiniLM-L6", folder) if key == "minilm" else (key, key)
    cuts = programs.pipe([programs.DRIVER, "cut", model], [{"text": text} for text in articles])
    words, segments = sum(cut["words"] for cut in cuts), [segment for cut in cuts for segment in cut["segments"]]
    with programs.worker(THEIRS) as theirs, programs.worker([programs.DRIVER, "serve"]) as ours:
        theirs({"load": folder, "precision": precision, "segments": segments})
        ours({"load": model, "precision": precision, "threads": args.threads})
        ours({"each": articles})
        sides = [partial(rate, ours, {"each": articles}, words), partial(rate, theirs, {"segments": segments}, words)]
        rates = in_turns(args.rounds, sides)
    return [label, precision, *map(spread, rates), ratios(*rates)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--models", nargs="+", choices=ENCODERS, default=list(ENCODERS), help="the shapes to run")
    parser.add_argument("--precisions", nargs="+", choices=PRECISIONS, default=PRECISIONS, help="of both sides")
    parser.add_argument("--rounds", type=int, default=9, help="turns of each side")
    parser.add_argument("--articles", type=int, default=4, help="texts a turn")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)), help="for both sides")
    args = parser.parse_args()
    if min(args.rounds, args.articles, args.threads) < 1:
        parser.error("counts must be 1 or more")
    os.environ.update(OMP_NUM_THREADS=str(args.threads), CUDA_VISIBLE_DEVICES="")
    print(f"ONNX Runtime {version('onnxruntime')}; threads: {args.threads}; medians of {args.rounds} rounds, with the least and the most.\n")
    print("| Model | Precision | lingmess, words/s | ONNX Runtime's encoder, words/s | Faster by |\n|---|---|---|---|---|")
    for key in args.models:
        for precision in args.precisions:
            print("| " + " | ".join(row(key, precision, args)) + " |", flush=True)


if __name__ == "__main__":
    main()
