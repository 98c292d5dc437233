import numpy as np
import pytest
import torch
from msgspec.structs import replace

from core.engines.hardware import Hardware, cpu_quota, find_hardware
from core.engines.rnn.learner import Learner
from core.engines.rnn.lexicon import CLASSES, Lexicon
from core.engines.rnn.mixture import fit_weights, perplexity
from core.engines.rnn.recipe import choose_recipe
from core.engines.rnn.trainer import Trainer
from core.engines.rnn.weights import Weights, unpack
from core.errors import Refusal
from core.index.held_out import Text, hold_out
from core.index.speakers import build_voices
from core.index.suffix_index import SuffixIndex
from tests.support.rnn import CPU, DEVICES, echoes, trained, trainer_for


def line_set(model):
    text = " ".join(map(str, Text.of(model).words))
    return set(text[2:-2].split(" 0 "))


def test_held_out_text_is_whole_passages_with_no_line_that_was_learned():
    lines = [f"Line number w{n} here." if n % 5 else ["Yes, yes.", "YES yes!"][n % 2] for n in range(20_000)]
    model = SuffixIndex.build(lines)
    learned, held = hold_out(model)
    assert learned.size + held.size == model.size
    assert not line_set(learned) & line_set(held)
    assert held.frequency(" yes") == 0
    numbers = sorted(
        int(word[1:])
        for word, count in zip(model.words(), held.word_counts(), strict=True)
        if count and word[:1] == "w"
    )
    assert np.mean(np.diff(numbers) <= 2) > 0.9


def test_a_corpus_of_one_repeated_line_is_refused():
    learned, held = hold_out(SuffixIndex.build(["The same line again."] * 1000))
    with pytest.raises(Refusal, match="more varied text"):
        Trainer(learned, Text.of(held), 1, CPU)


def test_rare_words_fold_into_classes_that_share_out_all_their_probability():
    model = SuffixIndex.build(["the cat sang", "the Bob was singing ringing 42 ~"])
    lexicon = Lexicon.choose(model, model.word_counts(), 100)
    symbol = dict(zip(model.words(), lexicon.symbol_of.tolist(), strict=True))
    assert symbol["the"] >= CLASSES > symbol["singing"] == symbol["ringing"]
    assert len({symbol[word] for word in ("singing", "bob", "42", " ~", "cat")}) == 5
    assert set(np.bincount(lexicon.symbol_of, lexicon.share).round(9)) == {0, 1}
    drawn = lexicon.draw(np.full(100, symbol["singing"]), np.random.default_rng(0))
    assert {model.words()[word] for word in drawn} == {"singing", "ringing"}


@pytest.mark.parametrize("hardware", DEVICES)
def test_the_network_learns_what_no_n_gram_can_and_the_best_weights_are_kept(hardware):
    trainer = trained(hardware)
    best = trainer.progress.best
    assert best.mixed < 0.93 * trainer.n_gram_perplexity
    assert best.mixed == min(point.mixed for point in trainer.progress.curve)
    trainer.network.load_state_dict(unpack(trainer.result([]).weights, Weights)[1])
    assert perplexity(trainer.validation.by_network(trainer.network.cpu(), CPU)) == pytest.approx(best.alone, rel=0.02)
    trainer.network.to(hardware.device)


def test_the_sampled_softmax_learns_the_same_probabilities_as_the_full_one():
    words = np.random.default_rng(0).zipf(1.3, (3000, 10)) % 2000
    learned, held = hold_out(SuffixIndex.build([" ".join(f"w{word}" for word in line) for line in words]))
    scores = []
    for candidates in (0, 64):
        recipe = replace(choose_recipe(learned.size, 1, CPU), common_words=2000, epochs=2, candidates=candidates)
        trainer = Trainer(learned, Text.of(held), 1000, CPU, recipe=recipe)
        while not trainer.finished:
            trainer.run(1)
        scores.append(trainer.progress.curve[-1].alone)
    assert scores[1] == pytest.approx(scores[0], rel=0.04)


@pytest.mark.parametrize("hardware", DEVICES)
def test_a_checkpoint_goes_on_where_it_stopped_on_any_device(hardware):
    first = trainer_for(hardware)
    while len(first.progress.curve) < 3:
        first.run(0.05)
    second = trainer_for(CPU, first.checkpoint())
    assert (second.progress.curve, second.progress.tokens) == (first.progress.curve, first.progress.tokens)
    assert torch.equal(second.network.embed, first.network.embed.cpu())
    while not second.finished:
        second.run(1)
    assert second.progress.best.alone < first.progress.best.alone


def test_running_out_of_memory_halves_the_batch(monkeypatch):
    trainer, learn = trainer_for(CPU), Learner._learn

    def cramped(learner):
        if learner.recipe.batch > 4:
            raise torch.OutOfMemoryError
        learn(learner)

    monkeypatch.setattr(Learner, "_learn", cramped)
    while not trainer.progress.tokens:
        trainer.run(0.01)
    assert trainer.progress.recipe.batch == 4


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_half_precision_arithmetic_learns_float32_weights(dtype):
    trainer = trainer_for(Hardware(CPU.device, dtype, "CPU"))
    before = trainer.network.gain.clone()
    with torch.backends.mkldnn.flags(enabled=False, allow_tf32=None):
        while torch.equal(before, trainer.network.gain):
            trainer.run(1e-9)
    assert all(weight.dtype == torch.float32 and weight.isfinite().all() for weight in trainer.network.parameters())


def test_more_text_time_or_hardware_gives_a_larger_network_and_a_small_corpus_more_noise():
    gpu = Hardware(torch.device("cuda"), torch.bfloat16, "GPU")
    tiny, brief, long = choose_recipe(4000, 300, CPU), choose_recipe(10**6, 10, CPU), choose_recipe(10**6, 3000, CPU)
    assert max(tiny.width, brief.width) < long.width < choose_recipe(10**6, 60, gpu).width
    assert tiny.noise.feature > choose_recipe(25_000_000, 300, CPU).noise.feature == 0


def test_the_mixture_finds_each_predictors_share():
    assert fit_weights(np.array([[1, 1, 1, 1e-9], [1e-9, 1e-9, 1e-9, 1]])) == pytest.approx([0.75, 0.25])


def test_threads_stay_within_a_containers_quota(tmp_path):
    (tmp_path / "cpu.max").write_text("250000 100000\n")
    assert cpu_quota(tmp_path / "cpu.max") == 2


def test_a_gpu_that_is_not_there_is_named():
    with pytest.raises(Refusal, match="BRAY_DEVICE is cuda:99"):
        find_hardware("cuda:99")


def test_speakers_keep_their_numbers_in_both_parts():
    model = build_voices(*echoes(), {})[0]
    for part in hold_out(model):
        text, words = Text.of(part), np.array(model.words())
        assert set(text.speakers[words[text.words[1:]] == "oak"]) == {1}
