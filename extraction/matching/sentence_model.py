"""A BERT sentence model, such as paraphrase-multilingual-MiniLM-L12-v2, run with NumPy. It needs the extra `meaning`.

The usual libraries for this bring PyTorch, which is gigabytes with its GPU code.
"""

import json
import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer, Truncation

FILES = ("config.json", "tokenizer.json", "model.safetensors")
_MOST_TOKENS = 128

Array = NDArray[np.float32]


class SentenceModel:
    def __init__(self, folder: Path) -> None:
        settings, tokenizer, weights = (folder / name for name in FILES)
        config = json.loads(settings.read_text(encoding="utf-8"))
        if config["model_type"] != "bert":
            raise ValueError(f"model_type: {config['model_type']}")
        self._layers, self._heads = config["num_hidden_layers"], config["num_attention_heads"]
        self._epsilon = config["layer_norm_eps"]
        self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
        self._weights: dict[str, Array] = load_file(weights)

    def vectors(self, texts: Sequence[str]) -> list[Array]:
        """Return a vector of length one for each text. Texts of equal length go together, so none needs padding."""
        alike: dict[int, dict[int, list[int]]] = defaultdict(dict)
        for place, text in enumerate(texts):
            tokens = list(self._tokenizer.encode(text, padding=None, truncation=Truncation(_MOST_TOKENS)).ids)
            alike[len(tokens)][place] = tokens
        found: dict[int, Array] = {}
        for batch in alike.values():
            means = self._encoded(np.array(list(batch.values()))).mean(axis=1)
            found.update(zip(batch, means / np.linalg.norm(means, axis=1, keepdims=True), strict=True))
        return [found[place] for place in range(len(texts))]

    def _encoded(self, tokens: NDArray[np.int64]) -> Array:
        word, position, kind = (
            self._weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        states = self._normalised(word[tokens] + position[: tokens.shape[1]] + kind[0], "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(self._layers)):
            states = self._added(states, self._attended(states, f"{layer}.attention.self"), f"{layer}.attention.output")
            states = self._added(states, _gelu(self._linear(states, f"{layer}.intermediate.dense")), f"{layer}.output")
        return states

    def _attended(self, states: Array, name: str) -> Array:
        query, key, value = (
            self._linear(states, f"{name}.{part}").reshape(*states.shape[:2], self._heads, -1).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) / math.sqrt(query.shape[-1])
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed: Array = shares / shares.sum(axis=-1, keepdims=True) @ value
        return mixed.swapaxes(1, 2).reshape(states.shape)

    def _added(self, states: Array, change: Array, name: str) -> Array:
        return self._normalised(states + self._linear(change, f"{name}.dense"), name)

    def _linear(self, states: Array, name: str) -> Array:
        rows = states.reshape(-1, states.shape[-1]) @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return rows.reshape(*states.shape[:2], -1)

    def _normalised(self, states: Array, name: str) -> Array:
        centred = states - states.mean(axis=-1, keepdims=True)
        scaled: Array = centred / np.sqrt(states.var(axis=-1, keepdims=True) + self._epsilon)
        return scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def _gelu(values: Array) -> Array:
    """Return the usual approximation by tanh, since NumPy has no erf."""
    result: Array = values / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * values * (1 + 0.044715 * values * values)))
    return result
