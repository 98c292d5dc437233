"""Parses typed text into a command's values. Apostrophes need no escaping, and phones' smart quotes and dashes work."""

import re

from bot.commands.call import Value
from bot.commands.definition import Command, Parameter
from bot.gate import as_typed
from core.errors import Refusal
from core.text.names import did_you_mean, nearest, quoted

_WORD = re.compile(r"""(?:[-–—]+[\w-]+=)?(?:["“”„][^"“”„]*["“”]|['‘][^'‘’]*['’])(?!\S)|(?:\\ |\S)+""")
_OPTION = re.compile(r"(--?|[–—]-?)([A-Za-z][A-Za-z0-9_-]*)(?:=(.*))?", re.DOTALL)
_NUMBER = re.compile(r"\s+-?\.?\d")


def split_words(text: str) -> list[str]:
    """Split text into words. A quoted phrase is one word, and keeps its quotes."""
    return _WORD.findall(text)


def unquote(word: str) -> str:
    if len(word) > 1 and word[0] in "\"“”„'‘" and word[-1] in "\"“”'’":
        return word[1:-1]
    return word.replace("\\ ", " ")


def parse(command: Command, text: str) -> dict[str, Value]:
    options = {option.name: option for option in command.options}
    values: dict[str, Value] = {}
    loose: list[str] = []
    spaced: list[str] = []  # the words of `loose`, each with the whitespace that was typed before it
    words, end, gap, greedy = _WORD.finditer(text), 0, "", None
    for found in words:
        # When an option is taken out of the text, keep the wider of the gaps on its two sides.
        word, gap, end = found[0], max(gap, text[end : found.start()], key=_width), found.end()
        match = _OPTION.fullmatch(word)
        option = options.get(_option_name(match)) if match and match[1] != "-" else None
        if match and option:
            given = match[3] or ("yes" if option.kind is bool else None)
            if given is None and (value := next(words, None)):
                given, end = value[0], value.end()
            if given is None:
                raise Refusal(f"--{option.name} needs {_wanted(option)} after it.")
            values[option.name] = _convert(option, unquote(given))
            greedy = option.name if option.greedy and loose and given == unquote(given) else None
        elif match and _is_meant_as_option(match, command, bool(_NUMBER.match(text, end))):
            hint = did_you_mean(match[2], (f"--{name}" for name in options), f"!help {command.name} lists its options.")
            raise Refusal(f"{command.name} has no option {quoted(match[1] + match[2])}. {hint}")
        elif greedy:
            values[greedy] = f"{values[greedy]} {word}"
        else:
            loose.append(word)
            spaced.append(gap + word)
            gap = ""
    arguments = [argument for argument in command.arguments if not argument.slash_only]
    if loose and not arguments:
        raise Refusal(f"{command.name} takes no words after it. Try: !{command.examples[0]}")
    for position, argument in enumerate(arguments[: len(loose)]):
        if argument is not arguments[-1]:
            values[argument.name] = unquote(loose[position])
        elif command.prose:
            values[argument.name] = "".join(spaced[position:]).lstrip()
        else:
            values[argument.name] = " ".join(loose[position:] if command.verbatim else map(unquote, loose[position:]))
    return values


def options_taken_as_text(text: str) -> str:
    """Return a remark on the first `--word` that `parse` left in a prose argument, or "" if there is none."""
    word = next((word for word in split_words(text) if word.startswith("--") and _OPTION.fullmatch(word)), None)
    return f"{quoted(word)} is no option, so I took it as text." if word else ""


def check(command: Command, values: dict[str, Value]) -> dict[str, Value]:
    """Convert and validate values, whether typed or from a slash command. Raise a Refusal for a missing or bad one."""
    checked = {}
    for parameter in (*command.arguments, *command.options):
        value = values.get(parameter.name, "")
        if value == "":
            if parameter.required:
                raise Refusal(
                    f"{command.name} needs {parameter.help[0].lower()}{parameter.help[1:]}. Try: !{command.examples[0]}"
                )
            continue
        if isinstance(value, str):
            value = _convert(parameter, as_typed(value))
        if parameter.choices:
            value = str(value).lower()
            if value not in parameter.choices:
                raise _bad(parameter, value, did_you_mean(value, parameter.choices))
        if parameter.low is not None and parameter.high is not None and not parameter.low <= value <= parameter.high:  # type: ignore[operator]
            raise _bad(parameter, value)
        checked[parameter.name] = value
    return checked


def _option_name(match: re.Match[str]) -> str:
    return match[2].lower().replace("_", "-")


def _is_meant_as_option(match: re.Match[str], command: Command, before_number: bool) -> bool:
    """Whether a word that begins with a dash, and is no option of this command, is a mistake rather than text."""
    from bot.commands import COMMANDS  # imported late: that package imports this module

    known = [option for other in COMMANDS.values() for option in other.options if option.name == _option_name(match)]
    if match[1] != "--":  # a phone turns two hyphens into a dash, but a dash also opens an aside: "—about 5 miles"
        return (before_number or match[3] is not None) and any(option.kind in (int, float) for option in known)
    return (
        command.strict
        or not command.prose
        or bool(known or nearest(match[2], (option.name for option in command.options)))
    )


def _width(space: str) -> tuple[int, int]:
    return space.count("\n"), len(space)


def _convert(option: Parameter, text: str) -> Value:
    try:
        if option.kind is bool:
            return {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}[text.lower()]
        return option.kind(text.replace(",", ".") if option.kind is float else text)
    except ValueError, KeyError:
        raise _bad(option, text) from None


def _wanted(parameter: Parameter) -> str:
    if parameter.choices:
        return "one of " + ", ".join(parameter.choices)
    kind = {int: "a whole number", float: "a number", bool: "yes or no", str: "a word"}[parameter.kind]
    return kind if parameter.low is None else f"{kind} from {parameter.low:,} to {parameter.high:,}"


def _bad(parameter: Parameter, value: Value, hint: str = "") -> Refusal:
    return Refusal(f"The {parameter.name} must be {_wanted(parameter)}, not {quoted(str(value))}. {hint}".strip())
