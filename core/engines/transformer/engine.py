"""A pretrained chat model behind the engine interface."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from core.engines.api import Candidate, Given, Request, VoiceData
from core.engines.transformer.backend import Backend, Sampling
from core.engines.transformer.diction import forms_of
from core.engines.transformer.examples import Examples
from core.engines.transformer.prompt import exchanges_for, name_of, prompt_for, remembered
from core.engines.transformer.ranking import Ranking

_TEMPERATURE = 0.7  # for a `--temp` of 1
_BIAS = 0.8  # how much of a word's telling score is added to its log probability
_OVERUSED = -0.8  # added to that of a word that the voices have said already
_USUAL_TOKENS, _MOST_TOKENS = 28, 96
_BATCHES = 2


@dataclass(frozen=True)
class TransformerEngine:
    backend: Callable[[], Backend]  # raises a Refusal while there is no model

    def description(self) -> str:
        return self.backend().description()

    def pieces(self, text: str) -> list[tuple[str, int]]:
        return self.backend().pieces(text)

    def probabilities(self, voice: VoiceData, request: Request, text: str) -> list[float]:
        return self.backend().probabilities(voice, prompt_for(voice, request, _examples(voice)), text)

    def given(self, voice: VoiceData, request: Request) -> Given:
        lines = [one.line for shown in exchanges_for(request, _examples(voice)) for one in shown]
        turns = [f"{line.speaker or 'You'}: {line.text}" for line in remembered(request.history)]
        return Given(self.backend().name, request.persona, lines, turns)

    def reading(self, text: str) -> object:
        return self.backend().reading(text)

    def draw(self, voice: VoiceData, request: Request) -> Iterator[list[Candidate]]:
        backend, style = self.backend(), request.style
        examples = _examples(voice)
        prompt = prompt_for(voice, request, examples)
        ranking = Ranking(name_of(voice), examples.diction, request, prompt)
        sampling = Sampling(
            seed=request.seed,
            temperature=_TEMPERATURE * style.temperature,
            most_tokens=min(_MOST_TOKENS, 2 * style.words + 4) if style.words else _USUAL_TOKENS,
            bias={form: _BIAS * by for form, by in examples.diction.bias.items()}
            | {form: _OVERUSED for word in sorted(ranking.overused()) for form in forms_of(word)},
        )
        for _ in range(_BATCHES):
            yield ranking.candidates(backend.complete(voice, prompt, sampling))
            # Nothing was fit to say, so draw more freely, and let the lines run longer.
            sampling = sampling._replace(
                seed=sampling.seed // 2 + 1,
                temperature=max(1, sampling.temperature),
                most_tokens=max(2 * _USUAL_TOKENS, sampling.most_tokens),
            )


def _examples(voice: VoiceData) -> Examples:
    return voice.cached(("examples", voice.speaker), lambda: Examples(voice))
