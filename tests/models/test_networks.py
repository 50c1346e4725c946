"""The two ways of running a model agree with each other and with the libraries that the models come from."""

import numpy as np
import pytest
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Dense, Pooling, Transformer
from transformers import BertConfig, BertForSequenceClassification, BertTokenizer

from models.embedder import Embedder
from models.encoder import Encoder
from models.reranker import Reranker
from models.settings import DEFAULT_ENCODER, ModelSettings
from models.transformer import ModelError, prepared

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "query", "passage", ":", "tea", "cats", "and", "rain"]
TEXTS = ["tea", "cats and rain and tea and cats", "rain and cats"]


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def small_bert(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(WORDS), num_labels=1, initializer_range=0.2, **sizes)
    BertForSequenceClassification(config).save_pretrained(folder)
    BertTokenizer(vocab={word: index for index, word in enumerate(WORDS)}).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module", params=["cls", "mean"])
def small_encoder(request, small_bert, tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("encoder"))
    modules = [Transformer(small_bert), Pooling(32, request.param, include_prompt=False), Dense(32, 16)]
    SentenceTransformer(modules=modules, prompts={"query": "query: ", "passage": "passage: "}).save(folder)
    return folder


def test_int8_agrees_with_torch_on_the_default_encoder():
    texts = ["I moved to Porto last week.", "我对花生过敏。", "It rained all day. " * 40]
    int8, exact = (Embedder(ModelSettings().model_cache, DEFAULT_ENCODER, each).embed(texts) for each in (None, "cpu"))
    assert (np.concatenate(int8) * np.concatenate(exact)).sum(axis=1).min() > 0.98


@pytest.mark.parametrize(("device", "error"), [(None, 0.05), ("cpu", 1e-5)])
def test_a_model_keeps_its_own_pooling_layers_and_prompts(cache, small_encoder, device, error):
    embedder, reference = Embedder(cache, small_encoder, device), SentenceTransformer(small_encoder)
    for prompt in ("query", "passage"):
        expected = reference.encode(TEXTS, prompt_name=prompt, normalize_embeddings=True)
        assert np.concatenate(embedder.embed(TEXTS, query=prompt == "query")) == pytest.approx(expected, abs=error)


@pytest.mark.parametrize(("device", "error"), [(None, 0.1), ("cpu", 1e-4)])
def test_the_reranker_gives_the_cross_encoders_logits(cache, small_bert, device, error):
    expected = CrossEncoder(small_bert).predict([("cats", text) for text in TEXTS], activation_fn=torch.nn.Identity())
    assert Reranker(cache, small_bert, device).score("cats", TEXTS) == pytest.approx(expected, abs=error)


@pytest.mark.parametrize("small_encoder", ["mean"], indirect=True)
def test_other_encoders_change_the_vectors_and_not_the_domains(encoder, small_encoder, tmp_path):
    default = prepared(ModelSettings().model_cache, "embedder", DEFAULT_ENCODER)
    (tmp_path / "embedder").mkdir()
    (tmp_path / "embedder" / default.name).symlink_to(default)
    settings = ModelSettings(
        model_cache=tmp_path, encoder_model=small_encoder, domain_encoders={"health": DEFAULT_ENCODER}
    )
    texts = ["I take insulin for my diabetes.", "I love hiking with my dog."]
    health, general = Encoder(settings).encode(texts)
    assert (health.vectors.dim, health.by_domain["health"].dim, general.by_domain) == (16, 384, {})
    assert [health.domains, general.domains] == [each.domains for each in encoder.encode(texts)]


def test_a_folder_without_a_model_is_named_in_one_line(cache, tmp_path):
    with pytest.raises(ModelError, match=tmp_path.name) as raised:
        prepared(cache, "embedder", str(tmp_path))
    assert "\n" not in str(raised.value)
