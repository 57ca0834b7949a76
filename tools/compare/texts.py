"""The real texts of the comparison and the benchmark, from the public corpora in the folder beside the checkout."""

import csv
import gzip
import json
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"


def corpus(name: str) -> Path:
    path = SHARED / "data" / name
    if not path.exists():
        sys.exit(f"{path} is missing")
    return path


def passages(count: int) -> list[str]:
    """The first of GAP's validation passages."""
    with corpus("gap/gap-validation.tsv").open(encoding="utf-8") as file:
        return [" ".join(row["Text"].split()) for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)][:count]


def questions(count: int) -> list[str]:
    """The first of CAsT's questions, of about seven words each."""
    with gzip.open(corpus("cast/dev.jsonl.gz"), "rt", encoding="utf-8") as file:
        return [turn["text"] for line in file for turn in json.loads(line)["turns"] if turn["speaker"] == "User"][:count]


def documents(name: str, words: int) -> list[dict[str, Any]]:
    """A corpus with flat tokens and speakers, the documents nearest to a length first."""
    with gzip.open(corpus(name), "rt", encoding="utf-8") as file:
        docs = [json.loads(line) for line in file]
    for doc in docs:
        doc["tokens"] = [word for sentence in doc.pop("sentences") for word in sentence]
        if "speakers" in doc:
            doc["speakers"] = [name for sentence in doc["speakers"] for name in sentence]
    return sorted(docs, key=lambda doc: abs(len(doc["tokens"]) - words))


def articles(count: int) -> list[str]:
    """OntoGUM's dev texts nearest to 850 words. White space is collapsed, since fastcoref would read it as words."""
    return [" ".join(doc["text"].split()) for doc in documents("ontogum/dev.jsonl.gz", 850)[:count]]
