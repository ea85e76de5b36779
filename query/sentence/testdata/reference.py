"""Writes a tiny random model, and the vectors that sentence-transformers gives with it and with a real one.

Run it in this folder, with sentence-transformers installed.
"""

import json
import shutil
import string
import tempfile
from pathlib import Path

import torch
from sentence_transformers import SentenceTransformer
from transformers import BertConfig, BertModel, BertTokenizerFast

TEXTS: list[str] = [
    "vocalists",
    "",
    "Which ships carried coffee to São Paulo in 2024?",
    "order_lines: sku, qty, unit_price ($), a+b",
    "客户订单 Straße ΟΔΟΣ 한국 \u200b\ttab\x00 🙂",
    "x" * 101 + " end",
    "the very long text " * 60,
]


def write_tiny(folder: Path) -> SentenceTransformer:
    letters = list(string.ascii_lowercase + string.digits)
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *("##" + c for c in letters), *",:?_$", "the", "order", "##ists", "客"]
    torch.manual_seed(1)
    sizes = {"hidden_size": 12, "num_attention_heads": 3, "num_hidden_layers": 2, "intermediate_size": 22, "max_position_embeddings": 128}
    network = BertModel(BertConfig.from_dict({"vocab_size": len(pieces), **sizes}))
    for weights in network.parameters():
        torch.nn.init.normal_(weights, std=0.5)
    with tempfile.TemporaryDirectory() as scratch:
        network.save_pretrained(scratch)
        Path(scratch, "vocab.txt").write_text("\n".join(pieces))
        BertTokenizerFast.from_pretrained(scratch).save_pretrained(scratch)
        model = SentenceTransformer(scratch)
        model.save(scratch + "/whole")
        for name in ("config.json", "modules.json", "1_Pooling/config.json", "tokenizer.json", "model.safetensors"):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(Path(scratch, "whole", name), folder / name)
    return model


def vectors(model: SentenceTransformer) -> dict[str, list[float]]:
    model.max_seq_length = 128
    return {text: [round(float(x), 5) for x in model.encode(text, normalize_embeddings=True)] for text in TEXTS}


Path("tiny.json").write_text(json.dumps(vectors(write_tiny(Path("tiny")))) + "\n")
Path("minilm.json").write_text(json.dumps(vectors(SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2"))) + "\n")
