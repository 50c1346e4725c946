import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

from models.chunks import chunks_of
from models.settings import DEFAULT_ENCODER, ModelSettings
from models.transformer import prepared


@pytest.fixture(scope="module")
def tokenizer():
    folder = prepared(ModelSettings().model_cache, "embedder", DEFAULT_ENCODER)
    return Tokenizer.from_file(str(folder / "tokenizer.json"))


@settings(derandomize=True, deadline=None)
@given(parts=st.lists(st.text() | st.sampled_from([". ", "。", "\n", "word " * 30, "字" * 50, "x" * 200, "ﷺ" * 9])))
def test_chunks_join_to_the_text_and_fit(tokenizer, parts):
    chunks = chunks_of("".join(parts), tokenizer, 20)
    assert "".join(chunks) == "".join(parts)
    assert all(len(tokenizer.encode(chunk, add_special_tokens=False)) <= 24 for chunk in chunks)


@pytest.mark.parametrize("sentence", ["It rained, so we stayed at home. ", "下雨了，我们就待在家里。"])
def test_chunks_end_where_sentences_do(tokenizer, sentence):
    chunks = chunks_of(sentence * 30, tokenizer, 50)
    assert len(chunks) > 3
    assert all(chunk.replace(sentence, "") == "" for chunk in chunks)
