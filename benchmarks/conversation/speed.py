"""The transformer's speed beside its peers, and what 8 bits cost: python -m benchmarks.conversation.speed TEXT

It needs no Redis. For llama.cpp, give its `llama-batched-bench` and the same model at Q8_0.
"""

import argparse
import json
import math
import statistics
import subprocess
import time
from pathlib import Path

import psutil
import torch
import transformers

from benchmarks.conversation.cast import folder_of, load_model, read_pair
from benchmarks.conversation.questions import KINDS
from benchmarks.report import median_seconds, seconds
from core.engines.api import Request
from core.engines.choose import choose_line
from core.engines.transformer.backend import Sampling
from core.engines.transformer.engine import TransformerEngine
from core.engines.transformer.examples import Examples
from core.engines.transformer.local import LocalModel
from core.engines.transformer.prompt import prompt_for
from core.lines import Line
from seeds import __file__ as seeds_file

_PROMPT, _STEPS, _CANDIDATES, _RUNS = 600, 24, 8, 3
_PLAIN = "HuggingFaceTB/SmolLM2-360M-Instruct"
_PIECES, _PIECE = 4, 384  # of the text, for perplexity


@torch.inference_mode()
def candidates_seconds(model: LocalModel, tokens: list[int]) -> tuple[float, float]:
    """Return the time to read a prompt, and to draw candidates of full length after it, sampling included."""
    tree, logits = model.network.tree(_PROMPT + _STEPS * _CANDIDATES), []
    reading = seconds(lambda: logits.append(model.network.read(tree, tokens[:_PROMPT])))
    model.end_tokens, ends = set(), model.end_tokens

    def draw() -> None:
        tree.size = _PROMPT
        model.sample(tree, logits[0], Sampling(0, 0.7, _STEPS + 1))  # the first token needs no step

    drawing = median_seconds(draw, _RUNS)
    model.end_tokens = ends
    return reading, drawing


def llama_seconds(program: Path, weights: Path) -> tuple[float, float]:
    options = f"-t {torch.get_num_threads()} -c 2048 -kvu -pps -npp {_PROMPT} -ntg {_STEPS} --output-format jsonl"
    command = [program, "-m", weights, *options.split(), "-npl", ",".join([str(_CANDIDATES)] * _RUNS)]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    rows = [json.loads(row) for row in output.splitlines() if row.startswith("{")]
    return statistics.median(row["t_pp"] for row in rows), statistics.median(row["t_tg"] for row in rows)


def replies_seconds(model: LocalModel) -> tuple[float, float, float]:
    """Return a new voice's first reply, later ones, and a plain `generate` call on the same prompts."""
    voice = read_pair(f"bremen={Path(seeds_file).with_name('bremen.txt')}:Donkey").voices["Donkey"]
    requests = [Request(history=[Line(kind.questions[1])]) for kind in KINDS.values()]
    engine = TransformerEngine(lambda: model)
    first, *later = (seconds(lambda one=one: choose_line(engine, voice, one, lambda text: False)) for one in requests)
    plain = transformers.AutoModelForCausalLM.from_pretrained(folder_of(_PLAIN), dtype="float32", use_kernels=False)
    prompts = (torch.tensor([model.tokens_of(prompt_for(voice, one, Examples(voice)))]) for one in requests[1:8])
    options = {"do_sample": True, "temperature": 0.7, "max_new_tokens": 28}
    torch.manual_seed(0)
    generating = [seconds(lambda one=one: plain.generate(one, **options)) for one in prompts]
    return first, statistics.median(later), statistics.median(generating)


@torch.inference_mode()
def perplexity(model: LocalModel, tokens: list[int]) -> float:
    losses = []
    for start in range(0, _PIECES * (len(tokens) // _PIECES), len(tokens) // _PIECES):
        piece = tokens[start : start + _PIECE + 1]
        logits = model.network.read(model.network.tree(_PIECE), piece[:-1], _PIECE)
        losses.append(torch.nn.functional.cross_entropy(logits.cpu(), torch.tensor(piece[1:])).item())
    return math.exp(statistics.mean(losses))


def main(given: argparse.Namespace) -> None:
    began = time.perf_counter()
    model = load_model(given.model)
    print(
        f"Loaded in {time.perf_counter() - began:.0f} s: {psutil.Process().memory_info().rss / 1e9:.1f} GB", flush=True
    )
    tokens = model.encode(" ".join(given.text.read_text().split()))
    print("Bray: prompt {:.2f} s, candidates {:.2f} s".format(*candidates_seconds(model, tokens)), flush=True)
    if given.llama:
        print("llama.cpp: prompt {:.2f} s, candidates {:.2f} s".format(*llama_seconds(*given.llama)), flush=True)
    print("A first reply {:.2f} s, later {:.2f} s; plain generate {:.2f} s".format(*replies_seconds(model)), flush=True)
    quantised, whole = perplexity(model, tokens), perplexity(load_model(given.model, quantise=False), tokens)
    print(f"Perplexity {quantised:.2f} against {whole:.2f} unquantised: {quantised / whole - 1:+.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="a book in UTF-8")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-1.7B-Instruct")
    parser.add_argument("--llama", type=Path, nargs=2, metavar=("PROGRAM", "GGUF"))
    main(parser.parse_args())
