"""The sentence model, as a tiny BERT in a folder. Its words have fixed vectors, so that some are alike."""

import json

import numpy as np
import pytest
from safetensors.numpy import save_file

from extraction.matching.sentence_model import SentenceModel
from tests.observed import listed, store_run

WIDTH = 8
MEANINGS = {"[UNK]": 0, "zorbing": 1, "quidditch": 1, "volcanoes": 2, "flumph": 3}


def write_model(folder, spread):
    """`spread` is the size of the layer's random weights. With 0, a word keeps its own vector."""
    dice, layer = np.random.default_rng(1), "encoder.layer.0"
    weights = {
        "embeddings.word_embeddings.weight": np.eye(WIDTH)[list(MEANINGS.values())],
        "embeddings.position_embeddings.weight": dice.normal(0, spread, (128, WIDTH)),
        "embeddings.token_type_embeddings.weight": np.zeros((2, WIDTH)),
    }
    attention = [f"attention.{name}" for name in ("self.query", "self.key", "self.value", "output.dense")]
    for name in (*attention, "intermediate.dense", "output.dense"):
        weights[f"{layer}.{name}.weight"] = dice.normal(0, spread, (WIDTH, WIDTH))
        weights[f"{layer}.{name}.bias"] = np.zeros(WIDTH)
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        weights |= {f"{name}.LayerNorm.weight": np.ones(WIDTH), f"{name}.LayerNorm.bias": np.zeros(WIDTH)}
    folder.mkdir()
    save_file({name: each.astype(np.float32) for name, each in weights.items()}, folder / "model.safetensors")
    config = {"model_type": "bert", "num_hidden_layers": 1, "num_attention_heads": 2, "layer_norm_eps": 1e-12}
    (folder / "config.json").write_text(json.dumps(config))
    words = {"type": "WordLevel", "vocab": {word: n for n, word in enumerate(MEANINGS)}, "unk_token": "[UNK]"}
    tokenizer = {"version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "Whitespace"}, "model": words}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder


def test_a_vector_depends_on_word_order_and_not_on_the_other_texts(tmp_path):
    model = SentenceModel(write_model(tmp_path / "model", 0.5))
    texts = ["zorbing volcanoes", "flumph", "volcanoes zorbing", "flumph " * 500]
    together = model.vectors(texts)
    assert np.allclose(together, [model.vectors([text])[0] for text in texts], atol=1e-5)
    assert np.allclose(np.linalg.norm(together, axis=1), 1) and together[0] @ together[2] < 0.999


@pytest.fixture
def model(faculty):
    people = [listed("Ida Marsh", research=("quidditch",)), listed("Tom Reyes", research=("volcanoes",))]
    store_run(faculty.folder / "faculty.db", people)
    return write_model(faculty.folder / "model", 0)


def test_the_model_finds_what_no_word_does_and_marks_it_as_near(faculty, model):
    def matched(text):
        return [(p["name"], p["because"], p["near"]) for p in json.loads(faculty("match", text, "--json"))["people"]]

    assert matched("zorbing") == []
    faculty.environment["FACULTY_SENTENCE_MODEL"] = str(model)
    assert matched("zorbing") == [("Ida Marsh", ["quidditch"], True)]
    assert matched("volcanoes") == [("Tom Reyes", ["volcanoes"], False)]
    assert matched("flumph") == []


@pytest.mark.parametrize("file", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_damaged_model_is_named(faculty, model, file):
    (model / file).write_bytes((model / file).read_bytes()[:30])
    said = faculty("match", "zorbing", "-s", f"FACULTY_SENTENCE_MODEL={model}", status=1)
    assert f"Can't use the sentence model {model}" in said
