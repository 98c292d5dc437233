"""A model behind an OpenAI-style URL, such as Ollama's, llama.cpp's or vLLM's."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NoReturn

import httpx2

from core.engines.api import VoiceData
from core.engines.setup import AUTO, ModelSetup
from core.engines.transformer.backend import Completion, Prompt, Sampling
from core.errors import Refusal

_TIMEOUT_SECONDS = 100


class RemoteModel:
    def __init__(self, setup: ModelSetup) -> None:
        url = httpx2.URL(str(setup.url).rstrip("/").removesuffix("/chat/completions"))
        self._name = None if setup.name == AUTO else setup.name
        self._client = httpx2.Client(
            base_url=url.join("/v1") if url.path == "/" else url,
            headers={"Authorization": f"Bearer {setup.key}"} if setup.key else {},
            timeout=_TIMEOUT_SECONDS,
            trust_env=False,  # members' words go to that address, never to a proxy
        )

    def complete(self, voice: VoiceData, prompt: Prompt, sampling: Sampling) -> list[Completion]:
        """Ask for each candidate apart, since not every server can give several. There is no bias."""
        with ThreadPoolExecutor(sampling.candidates) as pool:
            return list(pool.map(partial(self._one, self.name, prompt, sampling), range(sampling.candidates)))

    def description(self) -> str:
        began = time.monotonic()
        self._one(name := self.name, Prompt("Be brief.", (), ["Hello."]), Sampling(0, 0, 8), 0)
        return f"{name} at {self._client.base_url.host}, which answered a greeting in {time.monotonic() - began:.1f} s"

    def _cannot_score(self, *_: object, **named: object) -> NoReturn:
        raise Refusal("A model behind a URL cannot split or score words.")

    pieces = probabilities = reading = _cannot_score

    @property
    def name(self) -> str:
        """The model's name: the operator's, or else the server's first."""
        if not self._name:
            listed = self._ask("GET", "models").get("data")
            if not listed:
                raise Refusal("The transformer's server has no model.")
            self._name = str(listed[0]["id"])
        return self._name

    def _one(self, model: str, prompt: Prompt, sampling: Sampling, number: int) -> Completion:
        body = {
            "model": model,
            "messages": prompt.messages(),
            "seed": (sampling.seed * sampling.candidates + number) % 2**31,
            "temperature": min(sampling.temperature, 2),
            "min_p": sampling.min_p,
            "max_tokens": sampling.most_tokens,
            "chat_template_kwargs": {"enable_thinking": False},
        }
        if prompt.opening:
            body["messages"] = [*prompt.messages(), {"role": "assistant", "content": prompt.opening}]
            body |= {"continue_final_message": True, "add_generation_prompt": False}
        choice = self._ask("POST", "chat/completions", body)["choices"][0]
        text = (choice["message"]["content"] or "").removeprefix(prompt.opening)
        return Completion(text, choice.get("finish_reason") == "stop")

    def _ask(self, method: str, path: str, body: object = None) -> Any:
        try:
            return self._client.request(method, path, json=body).raise_for_status().json()
        except httpx2.HTTPStatusError as error:
            raise Refusal(f"The transformer's server refused the request ({error.response.status_code}).") from None
        except (httpx2.HTTPError, ValueError):
            raise Refusal("The transformer's server does not answer at BRAY_MODEL_URL.") from None
