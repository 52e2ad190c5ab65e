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

from course.model.prompt import TOKENIZER

# The shape of SmolLM2-360M. The weights are pinned by their hash, so it cannot drift.
LAYERS, WIDTH, FEED_FORWARD, HEADS, KEY_HEADS = 32, 960, 2560, 15, 5


def convert(base: Path, adapter: Path, target: Path) -> None:
    writer = gguf.GGUFWriter(target, "llama")
    _describe(writer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, LAYERS)
    for name, weights in _merged(base, adapter):
        if heads := {"q_proj": HEADS, "k_proj": KEY_HEADS}.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring pairs, where transformers rotates halves.
            weights = weights.reshape(heads, 2, -1, WIDTH).swapaxes(1, 2).reshape(weights.shape)
        kinds = gguf.GGMLQuantizationType
        kind = kinds.Q8_0 if weights.ndim == 2 else kinds.F32
        renamed = names.get_name(name, try_suffixes=(".weight",))
        writer.add_tensor(str(renamed), gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _merged(base: Path, adapter: Path) -> Iterator[tuple[str, NDArray[Any]]]:
    config = json.loads((adapter / "adapter_config.json").read_bytes())
    lora = load_file(adapter / "adapter_model.safetensors")
    with SafetensorsLocal(base) as tensors:
        for name, tensor in tensors.items():
            bits = tensor.mmap_bytes().view(np.uint16).reshape(tensor.shape)
            weights = (bits.astype(np.uint32) << 16).view(np.float32)  # numpy has no bfloat16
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
    writer.add_context_length(8192)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(FEED_FORWARD)
    writer.add_head_count(HEADS)
    writer.add_head_count_kv(KEY_HEADS)
    writer.add_rope_dimension_count(WIDTH // HEADS)
    writer.add_rope_freq_base(100_000)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)

    tokenizer = json.loads(TOKENIZER.read_bytes())
    vocabulary = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(vocabulary["<|im_start|>"])
    writer.add_eos_token_id(vocabulary["<|im_end|>"])
    writer.add_add_bos_token(False)


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
