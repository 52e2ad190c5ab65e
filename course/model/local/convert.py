"""Merge the adapter into the base weights and write one 8-bit file for llama.cpp, without torch."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf.utility import SafetensorsLocal
from numpy.typing import NDArray
from safetensors.numpy import load_file

from course.model.prompt import END_OF_TURN, TOKENIZER

# The shape of Granite 4.0 350M. The weights are pinned by their hash, so it cannot drift.
LAYERS, WIDTH, FEED_FORWARD, HEADS, KEY_HEADS = 28, 1024, 2048, 16, 4
ROPE_BASE, EPSILON = 10_000_000, 1e-5
EMBEDDING_SCALE, RESIDUAL_SCALE, ATTENTION_SCALE, LOGIT_DIVISOR = 12, 0.263, 1 / 64, 4

Tensors = Iterator[tuple[str, NDArray[Any]]]


def convert(base: Path, adapter: Path, target: Path) -> None:
    writer = gguf.GGUFWriter(target, "granite")
    _describe(writer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.GRANITE, LAYERS)
    for name, weights in _as_llama(_merged(base, adapter)):
        kinds = gguf.GGMLQuantizationType
        kind = kinds.Q8_0 if weights.ndim == 2 else kinds.F32
        renamed = names.get_name(name, try_suffixes=(".weight",))
        writer.add_tensor(str(renamed), gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _as_llama(tensors: Tensors) -> Tensors:
    for name, weights in tensors:
        if heads := {"q_proj": HEADS, "k_proj": KEY_HEADS}.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring pairs, where transformers rotates halves.
            yield name, weights.reshape(heads, 2, -1, WIDTH).swapaxes(1, 2).reshape(weights.shape)
        elif "input_linear" in name:
            for part, half in zip(("gate", "up"), np.split(weights, 2), strict=True):
                yield name.replace("shared_mlp.input_linear", f"mlp.{part}_proj"), half
        else:
            yield name.replace("shared_mlp.output_linear", "mlp.down_proj"), weights


def _merged(base: Path, adapter: Path) -> Tensors:
    config = json.loads((adapter / "adapter_config.json").read_bytes())
    lora = load_file(adapter / "adapter_model.safetensors")
    with SafetensorsLocal(base) as tensors:
        for name, tensor in tensors.items():
            bits = tensor.mmap_bytes().view(np.uint16).reshape(tensor.shape)
            # numpy has no bfloat16, which is the upper half of a float32.
            weights = np.left_shift(bits, 16, dtype=np.uint32).view(np.float32)
            stem = "base_model.model." + name.removesuffix(".weight")
            if f"{stem}.lora_A.weight" in lora:
                down, up = (
                    lora.pop(f"{stem}.lora_{part}.weight").astype(np.float32) for part in "AB"
                )
                weights += config["lora_alpha"] / config["r"] * (up @ down)
            yield name, weights
    if lora:
        raise ValueError(f"the adapter has weights for no known layer, such as {next(iter(lora))}")


def _describe(writer: gguf.GGUFWriter) -> None:
    writer.add_name("classroom")
    writer.add_block_count(LAYERS)
    writer.add_context_length(32_768)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(FEED_FORWARD)
    writer.add_head_count(HEADS)
    writer.add_head_count_kv(KEY_HEADS)
    writer.add_rope_dimension_count(WIDTH // HEADS)
    writer.add_rope_freq_base(ROPE_BASE)
    writer.add_layer_norm_rms_eps(EPSILON)
    writer.add_embedding_scale(EMBEDDING_SCALE)
    writer.add_residual_scale(RESIDUAL_SCALE)
    writer.add_attention_scale(ATTENTION_SCALE)
    writer.add_logit_scale(LOGIT_DIVISOR)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)

    tokenizer = json.loads(TOKENIZER.read_bytes())
    vocabulary = tokenizer["model"]["vocab"]
    added = {
        token["content"]: gguf.TokenType["CONTROL" if token["special"] else "USER_DEFINED"]
        for token in tokenizer["added_tokens"]
    }
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("dbrx")
    writer.add_token_list(tokens)
    writer.add_token_types([added.get(token, gguf.TokenType.NORMAL) for token in tokens])
    writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(vocabulary[END_OF_TURN])
    writer.add_eos_token_id(vocabulary[END_OF_TURN])
    writer.add_add_bos_token(False)


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
