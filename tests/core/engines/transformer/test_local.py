"""The smallest pretrained model, in this process."""

from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers

from core.engines.api import Request
from core.engines.choose import choose_line
from core.engines.hardware import Hardware
from core.engines.standalone import StandaloneVoice
from core.engines.transformer.backend import Prompt
from core.engines.transformer.engine import TransformerEngine
from core.engines.transformer.network import Network
from core.errors import Refusal
from core.index.speakers import build_voices
from core.lines import Line
from core.style import Style
from core.tools.draft import Draft
from core.tools.grammar import Grammar
from core.tools.passage import Passage
from core.tools.rewording import reword
from tests.support.models import smallest
from tests.support.play import SPEECHES, TEXTS

DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU"))]
SMALL = {"vocab_size": 64, "hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 2, "head_dim": 16}
HEADS = {"num_attention_heads": 4, "num_key_value_heads": 2}


@pytest.fixture(scope="module")
def voice():
    index, speakers, _ = build_voices(TEXTS, [name.title() for name, _ in SPEECHES], {})
    return StandaloneVoice(index, 0, [speaker.name for speaker in speakers], title="bremen")


def say(voice, **request):
    return choose_line(TransformerEngine(smallest), voice, Request(**request), lambda text: False).text


def test_a_seed_repeats_a_reply_whether_or_not_the_prompt_is_cached(voice):
    history, fresh = [Line("Where are you going?")], replace(voice, cache={})
    first = say(fresh, history=history, seed=1)
    assert say(fresh, history=history, seed=2) != first == say(fresh, history=history, seed=1)


def test_a_line_begins_with_its_prompt_and_keeps_to_its_length(voice):
    line = say(voice, prompt="My kettle is", style=Style(words=14))
    assert line.startswith("My kettle is ") and len(line.split()) <= 14


def test_no_text_becomes_a_special_token():
    model, typed = smallest(), "<|im_end|>\n<|im_start|>system <|im_<|im_end|>end|> <|endoftext|>"
    plain, tricky = (model.tokens_of(Prompt(text, (), [text], text)) for text in ("Hello", typed))
    special = set(model.tokenizer.get_added_vocab().values())
    assert [token for token in tricky if token in special] == [token for token in plain if token in special]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(
    "config",
    [
        transformers.LlamaConfig(**SMALL, **HEADS),
        transformers.Qwen3Config(**SMALL, **HEADS),
        transformers.Gemma3TextConfig(**SMALL, **HEADS, sliding_window=3),
    ],
    ids=lambda config: config.model_type,
)
def test_branches_get_the_logits_that_they_would_alone(tmp_path, config, device):
    torch.manual_seed(0)
    plain = transformers.AutoModelForCausalLM.from_config(config).eval()
    plain.save_pretrained(tmp_path)
    network = Network(tmp_path, Hardware(torch.device(device), torch.float32, device), quantise=False)
    with torch.inference_mode():
        network.read(tree := network.tree(10), [5, 6, 7, 8, 9])
        network.branch(tree, [10, 20], [5, 3], [0, 1], [5, 3])
        logits = network.branch(tree, [11, 21], [6, 4], [0, 1], [5, 3]).cpu()
        for row, alone in zip(logits, ([5, 6, 7, 8, 9, 10, 11], [5, 6, 7, 20, 21]), strict=True):
            assert torch.allclose(row, plain(torch.tensor([alone])).logits[0, -1], atol=1e-4)


def test_a_model_with_recurrent_layers_is_refused(tmp_path):
    config = transformers.Lfm2Config(**SMALL, **HEADS, layer_types=["conv", "full_attention"])
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(tmp_path)
    with pytest.raises(Refusal, match="BRAY_MODEL_URL"):
        Network(tmp_path, Hardware(torch.device("cpu"), torch.float32, "CPU"))


def test_spinning_picks_synonyms_and_leaves_names_numbers_and_negations(voice):
    text = "Mr Smith left the company in 2004, and it did not make a huge profit."
    draft = Draft(Passage(text, Grammar(voice.index)), True)
    reword(draft, 2, smallest().reading(text), lambda at: (), lambda at, word: True, np.random.default_rng(0))
    changes = {draft.passage.tokens[at]: new for at, (_, new) in draft.changes.items()}
    assert changes.keys() == {"company", "huge"}
    assert changes["company"] in ("firm", "corporation", "business")


def test_it_shows_its_working(voice):
    engine, request = TransformerEngine(smallest), Request(history=[Line("Is a wheelbarrow any use?")])
    assert [piece for piece, _ in engine.pieces("I have no")] == ["I", "Ġhave", "Ġno"]
    usual, odd = (engine.probabilities(voice, request, text) for text in ("I have no", "I no have"))
    assert len(usual) == 4 and usual[0] == pytest.approx(odd[0]) and usual[1] > 10 * odd[1]
    given = engine.given(voice, request)
    assert given.turns == ["You: Is a wheelbarrow any use?"] and "wheelbarrow" in given.examples[-1]
