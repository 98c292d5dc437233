"""MiniLM as an outside judge of whether two texts mean the same. Only benchmarks use it."""

from collections.abc import Sequence

import torch
from transformers import AutoModel, AutoTokenizer

from core.text.sentences import split_sentences

_NAME = "sentence-transformers/all-MiniLM-L6-v2"


class Meaning:
    def __init__(self) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(_NAME)
        self._model = AutoModel.from_pretrained(_NAME, use_kernels=False).eval()

    def lost(self, originals: Sequence[str], rewordings: Sequence[str]) -> float:
        """One minus the mean similarity of each sentence to its rewording, which must have as many sentences."""
        similarities = []
        for texts in zip(originals, rewordings, strict=True):
            old, new = (list(split_sentences(" ".join(text.split()))) for text in texts)
            if len(old) == len(new):
                similarities += torch.cosine_similarity(self._vectors(old), self._vectors(new)).tolist()
        return 1 - sum(similarities) / len(similarities)

    @torch.inference_mode()
    def _vectors(self, sentences: list[str]) -> torch.Tensor:
        inputs = self._tokenizer(sentences, padding=True, truncation=True, return_tensors="pt")
        return (self._model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(1)
