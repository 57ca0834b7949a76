"""Times the default threads against one thread while other processes keep cores busy, and prints a Markdown table.

Each cell is the default's time over one thread's, so less is better.
"""

import argparse
import os
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

import programs
import texts
from timing import in_turns, rate, ratios


@contextmanager
def kept_busy(cores: int) -> Iterator[None]:
    """Runs a process that never sleeps for each core. The system places them."""
    with ExitStack() as stack:
        for _ in range(cores):
            process = stack.enter_context(subprocess.Popen(["sh", "-c", "while :; do :; done"]))
            stack.callback(process.kill)
        yield


def main() -> None:
    cores = len(os.sched_getaffinity(0))
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--model", default="builtin", help="as for lingmess resolve")
    parser.add_argument("--busy", nargs="+", type=int, default=sorted({0, 1, cores}), help="how many other processes run, for each row")
    parser.add_argument("--rounds", type=int, default=5, help="turns of each side")
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be 1 or more")
    tasks = {
        "Passages, one call each": {"each": texts.passages(12)},
        "Articles": {"each": texts.articles(1)},
        "Passages in one call": {"together": texts.passages(24)},
    }
    print(f"The default threads' time over one thread's, for {args.model} on {cores} cores; medians of {args.rounds} rounds.\n")
    print("| Busy cores | " + " | ".join(tasks) + " |\n|---|" + "---|" * len(tasks))
    with programs.worker([programs.DRIVER, "serve"]) as one, programs.worker([programs.DRIVER, "serve"]) as default:
        for ask, threads in ((one, 1), (default, 0)):
            ask({"load": args.model, "threads": threads})
            ask(tasks["Articles"])
        for busy in args.busy:
            with kept_busy(busy):
                cells = [ratios(*in_turns(args.rounds, [partial(rate, ask, task, 1) for ask in (one, default)])) for task in tasks.values()]
            print(f"| {busy} | " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
