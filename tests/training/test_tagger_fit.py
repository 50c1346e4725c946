import random
from dataclasses import replace

import pytest
import torch
from transformers import BertConfig, BertModel

from mnemoray.wire.inference import Utterance
from models.taggers.span.tagger import load_span
from models.taggers.span.weights import BUNDLED, SpanConfig, base_folder
from training.corpus_file import Example, load_corpus, parse_marks
from training.tagger.build import in_memory
from training.tagger.evaluate import evaluate
from training.tagger.fit import Recipe, fit
from training.tagger.noise import vary
from training.tagger.sources import letters, mark_people


def example(marked, **fields):
    text, spans = parse_marks(marked)
    return Example(text, spans=spans, **fields)


EXAMPLES = [
    *(example(f"my shoes are size [shoe_size:{size}]") for size in range(36, 46)),
    *(Example(f"where is order {number}", kind="request") for number in range(10)),
]


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    """A one-layer encoder with the real tokenizer."""
    folder = tmp_path_factory.mktemp("base")
    (folder / "tokenizer.json").symlink_to(base_folder(SpanConfig.read(BUNDLED)) / "tokenizer.json")
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    BertModel(BertConfig(vocab_size=250_037, **sizes)).save_pretrained(folder)
    return Recipe(epochs=25, learning_rate=0.01, batch_tokens=80, rank=4, base=str(folder), bfloat16=False)


@pytest.fixture(scope="module")
def fitted(recipe):
    return fit(EXAMPLES, recipe)


def test_it_learns_a_new_slot(fitted):
    report = evaluate(in_memory(fitted), EXAMPLES)
    assert (report.recall, report.precision, report.others_kept) == (1, 1, 0)


def test_saved_weights_serve_like_the_live_ones(fitted, tmp_path):
    fitted.save(tmp_path / "weights")
    [reading] = load_span(tmp_path, tmp_path / "weights").tag([Utterance(EXAMPLES[3].text)], "", {"shoe_size": ""})
    assert [op.value for op in reading.operations] == ["39"]


def test_a_resumed_run_equals_an_unbroken_one(recipe, fitted, tmp_path):
    def stop(progress):
        if progress.epoch == 20:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        fit(EXAMPLES, recipe, stop, tmp_path / "checkpoint")
    epochs = set()
    resumed = fit(EXAMPLES, recipe, lambda progress: epochs.add(progress.epoch), tmp_path / "checkpoint")
    assert min(epochs) == 20
    torch.testing.assert_close(resumed.trained(), fitted.trained())


def test_a_warm_start_keeps_what_it_knew_when_a_slot_is_added(recipe, fitted, tmp_path):
    fitted.save(tmp_path)
    grown = fit([*EXAMPLES, example("hat [a_hat:7]")], replace(recipe, epochs=0, start=tmp_path))
    for label in ("shoe_size", "who"):
        rows = (network.label.weight[network.config.labels.index(label)] for network in (grown, fitted))
        torch.testing.assert_close(*rows, atol=1e-3, rtol=1e-3)


def test_noise_keeps_every_span_on_its_words():
    examples = [e for e in load_corpus(copies=1) if {span.label for span in e.spans} == {"phone"}] * 5

    def values(examples):
        return sorted(letters(e.text[span.start : span.end]) for e in examples for span in e.spans)

    varied = vary(examples, random.Random(0))
    assert values(varied) == values(examples)
    assert len({e.text for e in varied} - {e.text for e in examples}) > len(examples) / 5


def test_a_person_is_marked_even_without_a_fact():
    *_, plain = mark_people([example("my [who:aunt] has [pet@:cats]")] * 3 + [Example("How is your aunt?")])
    assert plain.spans == example("How is your [who:aunt]?").spans
