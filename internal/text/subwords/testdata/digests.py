"""Writes what Hugging Face's libraries give, for the tests in Go to compare with.

    pip install "tokenizers==0.22.*" "transformers==4.57.*" sentencepiece protobuf
    python internal/text/subwords/testdata/digests.py ../shared

digests.json has digests of the ids of many words under real tokenizers, for TestIDsEqualHuggingFace.
layouts.jsonl and spm.model have tiny tokenizers, with the ids of a few words, for TestLayoutsEqualHuggingFace.
"""

import gzip
import hashlib
import io
import json
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import sentencepiece
from huggingface_hub import hf_hub_download
from tokenizers import (
    AddedToken,
    Regex,
    Tokenizer,
    normalizers,
    pre_tokenizers,
    processors,
)
from tokenizers.implementations import BertWordPieceTokenizer, ByteLevelBPETokenizer
from transformers import DebertaV2TokenizerFast

HERE = Path(__file__).parent
AWKWARD: list[str] = json.loads((HERE / "awkward.json").read_text(encoding="utf-8"))
XLM_ROBERTA = "FacebookAI/xlm-roberta-base"
MULTILINGUAL_BERT = "google-bert/bert-base-multilingual-cased"
HUB = [
    "sentence-transformers/all-MiniLM-L6-v2",
    "google-bert/bert-base-cased",
    "FacebookAI/roberta-base",
    MULTILINGUAL_BERT,
    XLM_ROBERTA,
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "answerdotai/ModernBERT-base",
]
REFERENCE = ["lingmess-bert", "lingmess-longformer", "fcoref-roberta"]
TOKENIZED = ["*/train.jsonl.gz", "*/dev.jsonl.gz"]
PLAIN = ["*/samples/*", "gap/*.tsv", "winobias/*.dev", "winobias/*_conll"]
# The first and last code point of each script that the corpora lack.
SCRIPTS = {
    "Cyrillic": (0x400, 0x52F),
    "Arabic": (0x600, 0x6FF),
    "Devanagari": (0x900, 0x97F),
    "CJK": (0x3040, 0xD7AF),
}


def read_json(path: str | Path) -> Any:
    return json.loads(Path(path).read_text(encoding="utf-8"))


def read_words(data: Path) -> list[str]:
    words = set(AWKWARD)
    for path in (p for pattern in TOKENIZED for p in data.glob(pattern)):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            for line in lines:
                words.update(word for sentence in json.loads(line).get("sentences", []) for word in sentence)
    for path in (p for pattern in PLAIN for p in data.glob(pattern)):
        words.update(path.read_text(encoding="utf-8").split())
    for path in data.glob("openboek/*/*.conll.gz"):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            words.update(columns[3] for columns in map(str.split, lines) if len(columns) > 4)
    for name, (first, last) in SCRIPTS.items():
        found = script_words(first, last)
        print(name, len(found))
        words.update(found)
    return sorted(words)


def script_words(first: int, last: int) -> set[str]:
    """Returns multilingual BERT's words in a script, and XLM-RoBERTa's subwords in it joined two by two."""
    whole = read_json(hf_hub_download(MULTILINGUAL_BERT, "tokenizer.json"))["model"]["vocab"]
    scored = read_json(hf_hub_download(XLM_ROBERTA, "tokenizer.json"))["model"]["vocab"]
    parts = [part.removeprefix("▁") for part, _ in scored if first <= ord(part[-1]) <= last]
    return {word for word in whole if first <= ord(word[0]) <= last} | {a + b for a, b in zip(parts[::2], parts[1::2])}


def encode(settings: Any, words: list[str]) -> list[list[int]]:
    """Returns the two special ids, and then the ids of each word."""
    settings = json.loads(json.dumps(settings)) | {"truncation": None, "padding": None}
    if settings["pre_tokenizer"]["type"] == "ByteLevel":
        settings["pre_tokenizer"]["add_prefix_space"] = True
    # "[SEP]" in a text is plain text. A Unigram vocabulary lists it too, so there it gets a space, which no piece has.
    special = {token["content"] for token in settings["added_tokens"] if token["special"]}
    if isinstance(vocab := settings["model"]["vocab"], list):
        settings["model"]["vocab"] = [[" " + part if part in special else part, score] for part, score in vocab]
    tokenizer = Tokenizer.from_str(json.dumps(settings))
    tokenizer.encode_special_tokens = True
    return [tokenizer.encode("").ids] + [tokenizer.encode(word, add_special_tokens=False).ids for word in words]


def digest(settings: Any, words: list[str]) -> str:
    return hashlib.sha256("".join(f"[{' '.join(map(str, ids))}]\n" for ids in encode(settings, words)).encode()).hexdigest()


def as_deberta(spm_model: str | Path, **options: Any) -> Tokenizer:
    return DebertaV2TokenizerFast(vocab_file=str(spm_model), **options).backend_tokenizer


def write_digests(shared: Path) -> None:
    words = read_words(shared / "data")
    deberta = as_deberta(hf_hub_download(XLM_ROBERTA, "sentencepiece.bpe.model"), unk_token="<unk>")
    result = {
        "words": len(words),
        "scripts": SCRIPTS,
        "hub": {repo: digest(read_json(hf_hub_download(repo, "tokenizer.json")), words) for repo in HUB},
        "reference": {name: digest(read_json(shared / "reference" / name / "tokenizer.json"), words) for name in REFERENCE},
        "deberta": digest(json.loads(deberta.to_str()), words),
    }
    (HERE / "digests.json").write_text(json.dumps(result, indent=2) + "\n", encoding="utf-8")


def train_sentencepiece() -> Path:
    """Trains a model with DeBERTa-v3's special ids, and a few of its normalizer's rules, since all take 240 kB."""
    rules = {"\u00a0": " ", "\t": " ", "\n": " ", "\u200b": " ", "\x1b": "", "ﬁ": "fi", "½": "1⁄2", "e\u0301": "é", "²": "2"}
    model = io.BytesIO()
    # The model records the table's path, so that is a relative one.
    with TemporaryDirectory() as folder, chdir(folder), Path("rules.tsv").open("w", encoding="utf-8") as table:
        for pair in rules.items():
            print(*(" ".join(f"{ord(c):X}" for c in side) for side in pair), sep="\t", file=table, flush=True)
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter([word for word in AWKWARD[::2] if word.strip()] * 2),
            model_writer=model,
            vocab_size=200,
            hard_vocab_limit=False,
            normalization_rule_tsv="rules.tsv",
            user_defined_symbols=["gene"],
            pad_id=0, bos_id=1, eos_id=2, unk_id=3,
            pad_piece="[PAD]", bos_piece="[CLS]", eos_piece="[SEP]", unk_piece="[UNK]",
            minloglevel=2,
        )
    (HERE / "spm.model").write_bytes(model.getvalue())
    return HERE / "spm.model"


def with_added_tokens(untrained: Any, normalizer: Any) -> Tokenizer:
    untrained.train_from_iterator(AWKWARD[::2], vocab_size=280, special_tokens=["[UNK]", "[CLS]", "[SEP]"], show_progress=False)
    tokenizer = Tokenizer.from_str(untrained.to_str())
    tokenizer.normalizer = normalizer
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.add_tokens(["  ", "   ", "gene", "genes", "Café"])
    tokenizer.add_tokens([AddedToken("DNA", normalized=False, lstrip=True, rstrip=True), AddedToken("cell", single_word=True)])
    return tokenizer


def write_layouts() -> None:
    spm_model = train_sentencepiece()
    xlm_roberta, newer_deberta = as_deberta(spm_model), as_deberta(spm_model)
    xlm_roberta.normalizer = xlm_roberta.normalizer[1]
    xlm_roberta.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()])
    spaces = normalizers.Replace(Regex(r"\s{2,}|[\n\r\t]"), " ")
    steps = [spaces, normalizers.Replace("``", '"'), normalizers.NFKC(), normalizers.Strip(left=False)]
    newer_deberta.normalizer = normalizers.Sequence(steps)
    layouts = {
        "DeBERTa": as_deberta(spm_model),
        "DeBERTa, uncased": as_deberta(spm_model, do_lower_case=True),
        "Unigram without a precompiled normalizer": newer_deberta,
        "XLM-RoBERTa": xlm_roberta,
        "ModernBERT": with_added_tokens(ByteLevelBPETokenizer(), normalizers.NFC()),
        "BERT with added tokens": with_added_tokens(BertWordPieceTokenizer(), normalizers.BertNormalizer()),
    }
    with (HERE / "layouts.jsonl").open("w", encoding="utf-8") as out:
        for name, tokenizer in layouts.items():
            settings = json.loads(tokenizer.to_str())
            layout = {"name": name, "tokenizer": settings, "ids": encode(settings, AWKWARD)}
            print(json.dumps(layout, separators=(",", ":")), file=out)


if __name__ == "__main__":
    write_layouts()
    write_digests(Path(sys.argv[1]))
