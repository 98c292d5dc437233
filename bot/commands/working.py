"""`!tokens` and `!score`, and the options that `!score` shares with `!predict`."""

import math

from bot.commands.call import Call
from bot.commands.definition import Command, Parameter
from bot.commands.engines import ENGINE, EXPLAIN, VOICE, run_voice_job
from bot.commands.speak import check_length
from bot.messages import Reply
from core.engines.specs import MARKOV, TRANSFORMER
from core.errors import Refusal
from core.jobs.working import ADDED, KNESER_NEY, Method, Score, Tokenize

METHOD = (
    Parameter("order", "Words of context: 0 is unigrams, and 1 a bigram model", int, 0, 5),
    Parameter("smoothing", "The first two match a sum by hand", choices=(*ADDED, KNESER_NEY)),
    EXPLAIN,
)


def method_of(call: Call) -> tuple[Method, str | None]:
    """Return what the options in `METHOD` ask for, and the engine that goes with them."""
    engine, given = call.get("engine"), [name for name in ("order", "smoothing") if name in call.values]
    if given and engine not in (None, MARKOV.name):
        raise Refusal(f"--{given[0]} belongs to the Markov engine. Leave out one or the other.")
    method = Method(call.get("order"), call.get("smoothing", KNESER_NEY), call.get("explain", False))
    return method, MARKOV.name if given else engine


async def tokens(call: Call) -> Reply:
    check_length(text := call.get("text", ""))
    engine = TRANSFORMER.name if call.get("engine") == TRANSFORMER.name else MARKOV.name  # the RNN reads Markov's
    found, remark = await run_voice_job(call, Tokenize(call.origin, text=text, voice=call.get("voice"), engine=engine))
    return Reply(
        "\n".join(
            [*(f"{token} {number}" for token, number in found.rows), f"{found.tokens} tokens, {found.types} types"]
        ),
        note=remark,
        voice=found.voice,
        engine=found.engine,
        asked_by=call.message.user_name if call.public and text else None,
    )


async def score(call: Call) -> Reply:
    check_length(text := call.get("text"))
    method, engine = method_of(call)
    job = Score(call.origin, text=text, voice=call.get("voice"), engine=engine or MARKOV.name, method=method)
    found, remark = await run_voice_job(call, job)
    bits = sum(math.log2(chance) if chance else -math.inf for _, chance in found.rows)
    rows = [f"{token} {chance:.6g}" for token, chance in found.rows]
    return Reply(
        "\n".join([*rows, f"log2 probability: {bits:.7g}", f"perplexity: {2 ** (-bits / len(rows)):.7g}"]),
        note=remark,
        voice=found.voice,
        engine=found.engine,
        asked_by=call.message.user_name if call.public else None,
        working=found.working,
    )


TOKENS = Command(
    name="tokens",
    summary="Split words into tokens, and count each in a voice",
    examples=("tokens Donkey I don't like turnips!", "tokens Cat", "tokens unbelievably --engine transformer"),
    run=tokens,
    arguments=(VOICE, Parameter("text", "Words to split; with none, the voice's commonest tokens")),
    options=(ENGINE,),
    verbatim=True,
    prose=True,
)
SCORE = Command(
    name="score",
    summary="Show how likely a voice is to say some words, token by token",
    examples=("score Cat I have no intention", "score Cat I have --smoothing add-one --explain"),
    run=score,
    arguments=(VOICE, Parameter("text", "Words to score", required=True)),
    options=(*METHOD, ENGINE),
    verbatim=True,
    prose=True,
    strict=True,
)
