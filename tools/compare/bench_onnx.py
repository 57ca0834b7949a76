"""Times lingmess's whole pipeline against ONNX Runtime's encoder alone, in turns, and prints a Markdown table.

lingmess starts from raw texts, one call each, and ends with named entities. ONNX Runtime is handed the segments of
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
# The shipped models' cues keep them from being exported, so ONNX Runtime runs the encoders that they were trained from.
ENCODERS = {"builtin": standins.MINILM_12, "large": standins.LARGE_ENCODER}
ROWS = {"int8": ("articles", "int8"), "fp32": ("articles", "fp32"), "questions": ("questions", "int8")}
# Texts in a turn, so that each turn takes a second or a few.
COUNTS = {"builtin": {"articles": 4, "questions": 200}, "large": {"articles": 1, "questions": 30}}


def row(model: str, kind: str, precision: str, args: argparse.Namespace) -> list[str]:
    folder = str(standins.stand_in(ENCODERS[model]))
    inputs = (texts.articles if kind == "articles" else texts.questions)(COUNTS[model][kind])
    cuts = programs.pipe([programs.DRIVER, "cut", model], [{"text": text} for text in inputs])
    words, segments = sum(cut["words"] for cut in cuts), [segment for cut in cuts for segment in cut["segments"]]
    with programs.worker(THEIRS) as theirs, programs.worker([programs.DRIVER, "serve"]) as ours:
        theirs({"load": folder, "precision": precision, "segments": segments})
        ours({"load": model, "precision": precision, "threads": args.threads})
        ours({"each": inputs})
        sides = [partial(rate, ours, {"each": inputs}, words), partial(rate, theirs, {"segments": segments}, words)]
        rates = in_turns(args.rounds, sides)
    return [model, kind, precision, *map(spread, rates), ratios(*rates)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--models", nargs="+", choices=ENCODERS, default=list(ENCODERS), help="the shipped models to run")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS), help="articles in each precision, and questions in int8")
    parser.add_argument("--rounds", type=int, default=9, help="turns of each side")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)), help="for both sides")
    args = parser.parse_args()
    if min(args.rounds, args.threads) < 1:
        parser.error("counts must be 1 or more")
    os.environ.update(OMP_NUM_THREADS=str(args.threads), CUDA_VISIBLE_DEVICES="")
    print(f"ONNX Runtime {version('onnxruntime')}; threads: {args.threads}; medians of {args.rounds} rounds, with the least and the most.\n")
    print("| Model | Texts | Precision | lingmess, words/s | ONNX Runtime's encoder, words/s | Faster by |\n|---|---|---|---|---|---|")
    for model in args.models:
        for name in args.rows:
            print("| " + " | ".join(row(model, *ROWS[name], args)) + " |", flush=True)


if __name__ == "__main__":
    main()
