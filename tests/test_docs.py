"""The references agree with the definitions."""

import re

import pytest

from bot.cli.main import SUBCOMMANDS
from bot.commands import COMMANDS
from bot.commands.config import SETTINGS
from bot.commands.help import flag, usage
from bot.platforms.terminal.session import TerminalSession
from core.settings import Settings
from tests.support.processes import ROOT

REFERENCE = (ROOT / "docs" / "commands.md").read_text().replace("\\|", "|")


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_every_command_and_option_is_in_the_reference(command):
    assert f"| `{usage(command)}` |" in REFERENCE
    assert [option.name for option in command.options if f"`{flag(option)}`" not in REFERENCE] == []


def test_every_setting_and_subcommand_is_in_the_reference():
    assert [key for key in SETTINGS if f"| `{key}` |" not in REFERENCE] == []
    assert [name for name in SUBCOMMANDS if f"| `bray {name}" not in REFERENCE] == []


def test_the_example_env_lists_every_setting_with_its_default(tmp_path, monkeypatch):
    monkeypatch.delenv("BRAY_MODEL")
    rows = re.findall(r"^#?(BRAY_(\w+)=.*)", (ROOT / ".env.example").read_text(), re.MULTILINE)
    (tmp_path / ".env").write_text("\n".join(row for row, _ in rows))
    assert {name.lower() for _, name in rows} == set(Settings.model_fields)
    assert Settings(_env_file=tmp_path / ".env").model_dump() == Settings(_env_file=None).model_dump()


@pytest.mark.parametrize("page", [ROOT / "README.md", *(ROOT / "docs").glob("*.md")], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (file or page.name)
        assert target.exists(), file
        assert not heading or heading in anchors(target), f"{file}#{heading}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", ["README.md", "docs/samples.md"])
async def test_the_starter_plays_seeded_examples_are_what_bray_says(router, page):
    examples = re.findall(
        r"^> (!(?!ask)\w+ (?:Donkey|Cat) .*--seed.*)\n((?:[^>`].*\n)+)", (ROOT / page).read_text(), re.MULTILINE
    )
    assert examples
    for request, reply in examples:
        assert (await TerminalSession(router, "examples").say(request)).labelled == reply.strip()
