import pytest

from memory.errors import InvalidError
from training.sample_files import read_samples


def read(tmp_path, content, name="samples.csv"):
    (path := tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_samples(path)


@pytest.mark.parametrize(
    "content",
    [
        'text,intent\n"Hi, my card?",card\n余额,balance\n',
        "\ufeffText;INTENT\r\nHi, my card?;card\r\n;\r\n\r\n余额 ; balance",
        "Samples, March\n\nlabel\ttext\tnotes\ncard\tHi, my card?\tok\nlabel\ttext\tnotes\nbalance\t余额\n",
        ',text,intent\r0,"Hi, my card?",card\r1,余额,balance\r',
        '\ufeff{"Text": "Hi, my card?", "intent": "card"}\n\n{"text": "余额", "intent": "balance", "facts": null}\n',
    ],
)
def test_files_as_people_save_them_load_alike(tmp_path, content):
    loaded = [(sample.text, sample.intent) for _, sample in read(tmp_path, content).samples]
    assert loaded == [("Hi, my card?", "card"), ("余额", "balance")]


def test_rows_of_one_text_are_one_sample_with_all_its_facts(tmp_path):
    file = read(tmp_path, "text,slot,value,User ID,x\nTea and jazz,likes,Tea,007,\nTea and jazz,likes,jazz,007,\n")
    ((_, sample),) = file.samples
    assert (
        [fact.value for fact in sample.facts] == ["Tea", "jazz"] and sample.user_id == "007" and file.ignored == {"x"}
    )


def test_dialogues_keep_their_roles(tmp_path):
    line = '{"turns": [{"role": "user", "content": "a"}, {"role": "user", "content": "b"}], "starts": [1]}'
    ((_, dialogue),) = read(tmp_path, line, "d.jsonl").dialogues
    assert (dialogue.turns, dialogue.roles, dialogue.starts) == (["a", "b"], ["user", "user"], [1])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('text,intent\n"two\nlines",a\nHi, my card?,card\n', "line 4: has more cells"),
        ("Title\ntext,intent\nno label,\n", "line 3: has no label"),
        ('text,intent\nok,a\n"open,b\nc,d\n', "line 3: has a quote"),
        ("hello,card\n", "line 1: no header"),
        ("text,intent,label\na,b,c\n", "line 1: two columns"),
        ("text,intent\ncafé,a\n".encode("latin-1"), "line 2: is not UTF-8"),
        ('{"text": "a", "intent": "b"}\n{"text": \n', "line 2: is not JSON"),
        ("text,intent\n", "holds no samples"),
    ],
)
def test_a_refusal_names_the_line_and_the_cause(tmp_path, content, message):
    with pytest.raises(InvalidError, match=message):
        read(tmp_path, content)
