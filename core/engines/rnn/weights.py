"""Serialises networks as safetensors with a JSON record inside. The bytes load on any device."""

import msgspec
import safetensors.torch
import torch
from torch import Tensor

from core.engines.rnn.network import Shape


class Weights(msgspec.Struct, frozen=True):
    """What a trained network needs beside its tensors."""

    shape: Shape
    common: list[str]  # see Lexicon
    speakers: list[str]  # the names of speakers 1, 2…
    mix: list[float]  # of the network, the corpus's n-gram and the speaker's


def pack(record: object, tensors: dict[str, Tensor]) -> bytes:
    encoded = torch.frombuffer(bytearray(msgspec.json.encode(record)), dtype=torch.uint8)
    return safetensors.torch.save({name: tensor.cpu() for name, tensor in tensors.items()} | {"record": encoded})


def unpack[T](data: bytes, kind: type[T]) -> tuple[T, dict[str, Tensor]]:
    tensors = safetensors.torch.load(data)
    return msgspec.json.decode(tensors.pop("record").numpy().tobytes(), type=kind), tensors
