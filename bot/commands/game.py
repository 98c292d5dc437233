"""`!game` and `!guess`."""

import time

from bot.commands.call import Call
from bot.commands.definition import Command, Parameter
from bot.commands.engines import SEED
from bot.messages import Choices, Reply
from bot.rounds import OVER, ROUND_SECONDS, Game, verdict
from core.errors import Refusal
from core.jobs.game import Deal
from core.store.play_records import Round
from core.text.names import unaccented_key

_KINDS = ("who", "real", "reveal", "top")
_LISTED = 10
_OVERDUE_SECONDS = 10  # by then the clock has failed, as when Bray cannot post unasked in the channel
_NO_ROUND = "No round is open here. Start one: !game"


async def run(call: Call) -> Reply:
    game, kind, corpus = Game.at(call.services.store, call.message), call.get("kind", "who"), call.get("corpus")
    if kind.lower() not in _KINDS:
        kind, corpus = "who", f"{kind} {corpus or ''}".strip()
    if (kind := kind.lower()) == "top":
        return await _top(call, game)
    current = await game.round()
    if kind == "reveal":
        if not current:
            raise Refusal(_NO_ROUND)
        if current.opener != call.message.user and not await call.is_admin():
            raise Refusal("Only whoever opened this round, or an admin, can end it early.")
        return await _reveal(game, current)
    if current and _is_timed(call) and _seconds_left(current) < -_OVERDUE_SECONDS:
        return await _reveal(game, current)
    if not current:
        seed = call.get("seed")
        job = Deal(call.origin, kind == "real", corpus, seed, await game.used_lines(seed))
        current = await game.open(await call.services.workers.ask(job), seed, call.message, timed=_is_timed(call))
    return _question(call, current)


async def guess(call: Call) -> Reply:
    """Take a typed guess, or with `round`, a press of one of that round's buttons."""
    try:
        return await _take_guess(call)
    except Refusal as refusal:
        return Reply(str(refusal), ok=False, private=True)


async def _take_guess(call: Call) -> Reply:
    game = Game.at(call.services.store, call.message)
    current = await game.round()
    if not current or call.get("round", current.id) != current.id:
        raise Refusal(OVER if call.get("round") else _NO_ROUND)
    choice = _choice(call.get("choice"), current.question.choices)
    await game.guess(current.id, call.message, choice)
    if not _is_timed(call):
        return await _reveal(game, current)
    return Reply(f"Your guess is in, {call.message.user_name}: {current.question.choices[choice]}.", private=True)


def _question(call: Call, current: Round) -> Reply:
    question, left = current.question, max(1, round(_seconds_left(current)))
    how = "Pick one, or send !guess and a number." if call.public else "Send !guess and a number."
    return Reply(
        "\n".join([f"“{question.line}”", *(f"{number}. {name}" for number, name in enumerate(question.choices, 1))]),
        note=f"{question.prompt} {how}" + (f" The answer comes in {left} s." if _is_timed(call) else ""),
        generated=True,
        choices=Choices(current.id, question.choices),
    )


async def _reveal(game: Game, current: Round) -> Reply:
    if not (ended := await game.close(current.id)):
        raise Refusal(OVER)
    return verdict(ended)


async def _top(call: Call, game: Game) -> Reply:
    if game.direct:
        raise Refusal("I keep scores only in servers. Send !game top in one.")
    rows = [
        f"{place}. {score.name}: {score.right} of {score.guesses}"
        for place, (member, score) in enumerate((await game.scores()).items(), 1)
        if place <= _LISTED or member == call.message.user
    ]
    return Reply("\n".join(rows) or "Nobody has played this month. Be the first: !game", generated=bool(rows))


def _choice(typed: str, choices: tuple[str, ...]) -> int:
    """Return the place of the choice that is meant: by its number, its name, or a word that only its name has."""
    key = unaccented_key(typed)
    for spellings in (
        [[str(number)] for number in range(1, len(choices) + 1)],
        [[name] for name in choices],
        [name.split() for name in choices],
    ):
        if len(meant := [at for at, words in enumerate(spellings) if key in map(unaccented_key, words)]) == 1:
            return meant[0]
    raise Refusal(f"That is none of the choices. Give a number from 1 to {len(choices)}.")


def _is_timed(call: Call) -> bool:
    return call.public and not call.message.direct


def _seconds_left(current: Round) -> float:
    return current.opened + ROUND_SECONDS - time.time()


GAME = Command(
    name="game",
    summary="Play: who said it, or is it real or mine?",
    examples=("game", "game who bremen", "game real", "game reveal", "game top"),
    run=run,
    arguments=(
        Parameter("kind", "who or real opens a round, reveal ends it, and top shows this month's best"),
        Parameter("corpus", "Where the line comes from", completes="voice"),
    ),
    options=(SEED,),
)
GUESS = Command(
    name="guess",
    summary="Answer the open round",
    examples=("guess 2", "guess Cat", "guess real", "guess bray"),
    run=guess,
    arguments=(Parameter("choice", "A number, a name, or the word real or bray", required=True),),
    part_of=GAME.name,
    never_throttled=True,
)
