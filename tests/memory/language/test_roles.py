import pytest

from memory.language.roles import Person, person, role_words

PEOPLE = {
    Person("father"): ["dad", "My Father", "my dad's", "爸爸", "我的父親", "我家老爸", "我爸", "my old man"],
    Person("spouse"): ["wife", "my husband Tom", "老婆", "我先生", "我太太", "my lovely wife"],
    Person("daughter"): [
        "my 5-year-old daughter",
        "我女兒",
        "our daughters",
        "我家闺女",
        "我女儿小雨",
        "my little girl",
    ],
    Person("daughter", "elder"): ["elder daughter", "my oldest daughter", "大女儿", "我的長女"],
    Person("brother", "younger"): ["my kid brother", "我弟弟", "little bro"],
    Person("friend"): ["a friend of mine", "one of my friends", "我的一个朋友", "my friend Anna", "我闺蜜"],
    Person("friend.mother"): [
        "my friend's mother",
        "the mother of my friend",
        "我朋友的妈妈",
        "我朋友他妈",
        "my friend Anna's mum",
    ],
    Person("colleague.dog"): ["my coworker’s dog", "同事家的狗"],
    Person("mother_in_law"): ["my mother-in-law", "my wife's mum", "丈母娘", "我老公的妈妈"],
    Person("ex"): ["my ex", "my ex-wife", "前男友", "我前妻"],
    Person("boss", "former"): ["my former boss", "前老板"],
    Person("cat"): ["our cat", "我家的貓", "我家小猫"],
    Person("child"): ["my baby", "the kids", "我家孩子"],
}


@pytest.mark.parametrize(("words", "expected"), [(words, who) for who, phrases in PEOPLE.items() for words in phrases])
def test_words_for_one_person_give_one_role(words, expected):
    assert person(words) == expected


@pytest.mark.parametrize(
    "words",
    [
        "Anna",
        "she",
        "I",
        "我",
        "他",
        "her mother",
        "Tom's wife",
        "他爸爸",
        "小王的妈妈",
        "王先生",
        "Son Heung-min",
        "my car",
        "my father's car",
        "哥伦布",
        "",
    ],
)
def test_names_pronouns_and_strangers_relatives_have_no_role(words):
    assert person(words) is None


def test_a_role_lists_its_words_in_both_languages():
    assert {"brother", "哥哥", "弟弟"} <= set(role_words("brother"))
    assert {"friend", "妈妈"} <= set(role_words("friend.mother"))
    assert role_words("Anna") == []
