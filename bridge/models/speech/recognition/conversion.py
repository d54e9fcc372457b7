"""Whisper's published safetensors as a CTranslate2 model with 8-bit weights, made without PyTorch."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray

_TYPES = {"F32": "<f4", "F16": "<f2"}
_SECONDS_A_TIME_TOKEN = 0.02


class _Weights:
    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self._index = json.loads(file.read(min(int.from_bytes(file.read(8), "little"), 10**7)))
            self._path, self._start = path, file.tell()

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        entry = self._index[f"model.{name}"]
        offset, count = self._start + entry["data_offsets"][0], int(np.prod(entry["shape"]))
        values = np.fromfile(self._path, _TYPES[entry["dtype"]], count, offset=offset)
        return values.astype(np.float32, copy=False).reshape(entry["shape"])

    def linear(self, layer: Any, *names: str) -> None:
        """Fill a linear layer from one or more projections, concatenated. The key projection has no bias."""
        weights = [self[f"{name}.weight"] for name in names]
        biases = [
            np.zeros(len(weight), np.float32) if name.endswith("k_proj") else self[f"{name}.bias"]
            for name, weight in zip(names, weights, strict=True)
        ]
        layer.weight, layer.bias = np.concatenate(weights), np.concatenate(biases)

    def norm(self, layer: Any, name: str) -> None:
        layer.gamma, layer.beta = self[f"{name}.weight"], self[f"{name}.bias"]

    def attention(self, layer: Any, name: str, *groups: str) -> None:
        for linear, group in zip(layer.linear, [*map(list, groups), ["out"]], strict=True):
            self.linear(linear, *(f"{name}.{part}_proj" for part in group))
        self.norm(layer.layer_norm, f"{name}_layer_norm")


def converting(sources: Sequence[Path], folder: Path) -> Iterator[float]:
    """Convert the model into `folder`, yielding the share that is done."""
    config, generation, tokenizer = (json.loads(path.read_bytes()) for path in sources[:3])
    weights = _Weights(sources[3])
    sizes = (config[f"{side}_{size}"] for side in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    spec = WhisperSpec(*sizes)
    for done, side in enumerate(("encoder", "decoder")):
        _fill(getattr(spec, side), side, weights)
        yield (done + 1) / 5
    weights.linear(spec.encoder.conv1, "encoder.conv1")
    weights.linear(spec.encoder.conv2, "encoder.conv2")
    # Read twice, since quantising changes each in place. Saving keeps one of them.
    spec.decoder.embeddings.weight = weights["decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]
    spec.register_vocabulary(_vocabulary(tokenizer, config["vocab_size"]))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.config.alignment_heads = generation.get("alignment_heads", [])
    spec.validate()
    spec.optimize(quantization="int8")
    yield 0.8
    spec.save(str(folder))
    for path in folder.iterdir():
        with path.open("ab") as file:
            os.fsync(file.fileno())


def _fill(stack: Any, side: str, weights: _Weights) -> None:
    stack.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
    weights.norm(stack.layer_norm, f"{side}.layer_norm")
    for at, layer in enumerate(stack.layer):
        name = f"{side}.layers.{at}"
        weights.attention(layer.self_attention, f"{name}.self_attn", "qkv")
        if side == "decoder":
            weights.attention(layer.attention, f"{name}.encoder_attn", "q", "kv")
        weights.norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
        weights.linear(layer.ffn.linear_0, f"{name}.fc1")
        weights.linear(layer.ffn.linear_1, f"{name}.fc2")


def _vocabulary(tokenizer: dict[str, Any], size: int) -> list[str]:
    """The tokens for times come last, and older tokenizers leave them out."""
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    return tokens + [f"<|{step * _SECONDS_A_TIME_TOKEN:.2f}|>" for step in range(size - len(tokens))]
