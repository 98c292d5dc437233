"""Finds each speech's speaker with a hidden Markov model of conversation.

The hidden state is who speaks and who is spoken to. People mostly take turns, so one tag also tells who spoke several
turns before and after it. The forward-backward algorithm weighs all the clues, and gives a probability for each person.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from heapq import nlargest

from core.readers.novels.characters import STRANGER
from core.readers.novels.evidence import Turn
from core.readers.novels.mentions import Gender

type State = tuple[str, str]  # the speaker and the listener
type Step = tuple[State, State, float]

_SURE = 0.8  # a less likely speaker is left unnamed
_NOBODY = ""
_BEAM = 12  # states that are kept after each turn
_LONGEST_SCENE = 300  # turns that are weighed together, which bounds the memory
_SCENE_GAP = 750  # characters of narration after which half of all conversations have ended
# The chance that the speaker goes on, or that a third person joins in. A writer tags a speech that breaks the pattern.
_AGAIN, _AGAIN_TAGGED, _AGAIN_AFTER_NARRATION = 0.01, 0.03, 0.4
_THIRD, _THIRD_TAGGED, _THIRD_NAMED = 0.03, 0.1, 0.15
_RESUMED = 5.0  # times the odds, after "he went on"
_IN_A_CROWD = 5.0  # times as likely
_TURNS_AWAY = 0.3  # the chance of addressing someone other than the listener
_LISTENER_SPOKEN_OF = 0.15
_LISTENER_MISNAMED = 0.05  # as by "madam" to a man


def speakers_of(turns: list[Turn], genders: Mapping[str, Gender]) -> Iterator[str | None]:
    """Yield each turn's speaker, or None where that is uncertain or is nobody with a name."""
    for start in range(0, len(turns), _LONGEST_SCENE):
        for chances in _chances(turns[start : start + _LONGEST_SCENE], genders):
            best = max(chances, key=chances.__getitem__)
            yield best if chances[best] >= _SURE * sum(chances.values()) and not best.startswith(STRANGER) else None


def _chances(turns: list[Turn], genders: Mapping[str, Gender]) -> list[dict[str, float]]:
    forward: list[dict[State, float]] = [{(_NOBODY, _NOBODY): 1.0}]
    steps: list[list[Step]] = []
    for turn in turns:
        steps.append([step for state in forward[-1] for step in _steps(state, turn, genders)])
        reached: dict[State, float] = defaultdict(float)
        for before, after, weight in steps[-1]:
            reached[after] += forward[-1][before] * weight
        kept = nlargest(_BEAM, reached, key=reached.__getitem__)
        forward.append({state: reached[state] / reached[kept[0]] for state in kept})
    backward, result = dict.fromkeys(forward[-1], 1.0), []
    while steps:
        chances: dict[str, float] = defaultdict(float)
        for state, weight in forward.pop().items():
            chances[state[0]] += weight * backward.get(state, 0)
        result.append(chances)
        earlier: dict[State, float] = defaultdict(float)
        for before, after, weight in steps.pop():
            earlier[before] += weight * backward.get(after, 0)
        most = max(earlier.values())
        backward = {state: weight / most for state, weight in earlier.items()}
    return result[::-1]


def _steps(state: State, turn: Turn, genders: Mapping[str, Gender]) -> Iterator[Step]:
    for speaker, listener, chance in _moves(state, turn):
        if not (weight := chance * turn.weight(speaker, genders.get(speaker))):
            continue
        if turn.addressed and turn.addressed != speaker:
            if listener != turn.addressed:
                weight *= (_TURNS_AWAY if listener else 1) * (0.1 + turn.presence.get(turn.addressed, 0))
            listener = turn.addressed
        elif listener in turn.spoken_of:
            weight *= _LISTENER_SPOKEN_OF
        if turn.listener_gender and genders.get(listener) not in (None, turn.listener_gender):
            listener, weight = _NOBODY, weight * _LISTENER_MISNAMED
        yield state, (speaker, listener), weight


def _moves(state: State, turn: Turn) -> Iterator[tuple[str, str, float]]:
    """Yield each possible next speaker and listener, with its chance before the turn's own clues."""
    last, listener = state
    goes_on = 0.5 ** (turn.gap / _SCENE_GAP) if last else 0
    again = _AGAIN_AFTER_NARRATION if turn.gap else _AGAIN_TAGGED if turn.is_tagged else _AGAIN
    again = again * _RESUMED / (again * _RESUMED + 1 - again) if turn.resumes else again
    third = _THIRD_NAMED if turn.named else _THIRD_TAGGED if turn.is_tagged or turn.gap else _THIRD
    third = min(0.5, third * _IN_A_CROWD) if turn.is_crowded else third
    yield last, listener, goes_on * again
    yield listener, last, goes_on * (1 - again) * (1 - third) if listener else 0
    newcomers = {turn.named: 0.1 + turn.presence.get(turn.named, 0)} if turn.named else turn.presence
    for person, presence in newcomers.items():
        yield person, _NOBODY, (1 - goes_on) * presence
        if person not in state or person == STRANGER:
            yield person, last, goes_on * presence * (third if listener else 1 - again)
