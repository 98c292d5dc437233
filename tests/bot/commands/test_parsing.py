import pytest

from bot.commands import COMMANDS
from bot.commands.parsing import check, parse
from core.errors import Refusal


def read(line):
    name, _, text = line.partition(" ")
    return check(COMMANDS[name], parse(COMMANDS[name], text))


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("speak Donkey don't 'tis Bob's", {"text": "Donkey don't 'tis Bob's"}),
        (
            "speak --count 3 Donkey --TEMP=0,5 --about hay",
            {"text": "Donkey hay", "count": 3, "temp": 0.5, "about": True},
        ),
        ("speak —seed -4 wait —no -- yes", {"text": "wait —no -- yes", "seed": -4}),
        ('speak "--count 3"', {"text": '"--count 3"'}),
        (
            "spin a  b --rate 1\n\n\t“c  d” --wait --diff e",
            {"text": "a  b\n\n\t“c  d” --wait e", "rate": 1, "diff": True},
        ),
        ("spin well --- no, wait--what —about 5 miles", {"text": "well --- no, wait--what —about 5 miles"}),
        ('predict type "--count" or `--temp` -- 3', {"text": 'type "--count" or `--temp` -- 3'}),
        ("alias sp “Old Man” Officer Barbrady", {"corpus": "sp", "speaker": "Old Man", "name": "Officer Barbrady"}),
        ('train x --text_column="The Line"', {"corpus": "x", "text-column": "The Line"}),
    ],
)
def test_text_is_read_as_people_type_it(line, values):
    assert read(line) == values


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("speak --cuont 3", "Did you mean --count?"),
        ("spin a b --rtae 1", "Did you mean --rate?"),
        ("predict fam the old --count 3", "predict has no option “--count”"),
        ("predict fam the old —count 3", "predict has no option “—count”"),
        ("spin fam the old bike --temp=2", "spin has no option “--temp”"),
        ("speak fam the old -count 3", "Did you mean --count?"),
        ("similar fam bike --top10", "similar has no option “--top10”"),
        ("speak --count", "--count needs a whole number from 1 to 20"),
        ("speak --count 21", "from 1 to 20, not “21”"),
        ("speak --order two", "a whole number from 1 to 5"),
        ("speak --temp nan", "a number from 0 to 10"),
        ("speak --engine markow", "Did you mean markov?"),
        ("forget", "Try: !forget shrek"),
        ("jobs now", "takes no words"),
    ],
)
def test_a_mistake_is_named(line, message):
    with pytest.raises(Refusal) as refusal:
        read(line)
    assert message in str(refusal.value)
