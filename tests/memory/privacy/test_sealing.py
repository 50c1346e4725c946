import os

import pytest
from cryptography.exceptions import InvalidTag
from sqlalchemy import select

from memory.privacy.sealing import _SM4GCM, Sealer
from memory.stores.keyring import root_keys, user_keys
from memory.stores.schema import records


@pytest.mark.parametrize("cipher", ["aes-256-gcm", "sm4-gcm"])
def test_a_value_opens_only_whole_and_under_its_own_key_and_label(cipher):
    sealer = Sealer(os.urandom(32), cipher)
    sealed = sealer.seal(b"a secret", "here")
    assert sealer.open(sealed, "here") == b"a secret"
    flipped = [sealed[:at] + bytes([sealed[at] ^ 3]) + sealed[at + 1 :] for at in range(len(sealed))]
    for damaged in flipped + [sealed[:end] for end in range(len(sealed))]:
        with pytest.raises(InvalidTag):
            sealer.open(damaged, "here")
    for other, label in ((sealer, "elsewhere"), (Sealer(os.urandom(32), cipher), "here")):
        with pytest.raises(InvalidTag):
            other.open(sealed, label)


def test_sm4_gcm_gives_the_test_vector_of_rfc_8998():
    key, nonce = bytes.fromhex("0123456789ABCDEFFEDCBA9876543210"), bytes.fromhex("00001234567800000000ABCD")
    plain = b"".join(bytes([byte]) * 8 for byte in bytes.fromhex("AABBCCDDEEFFEEAA"))
    sealed = _SM4GCM(key).encrypt(nonce, plain, bytes.fromhex("FEEDFACEDEADBEEFFEEDFACEDEADBEEFABADDAD2"))
    assert sealed[-16:].hex().upper() == "83DE3541E4C2B58177E065A9BF7B62EC"


def test_the_chosen_cipher_seals_keys_and_data_and_can_change_later(new_app):
    first = new_app(cipher="sm4-gcm")
    first.admin.add("我的保险柜在书房")
    engine = first.engine
    stored = [*engine.database.rows(select(records.c.sealed))]
    stored += [row for table in (root_keys, user_keys) for row in engine.keyring.database.rows(select(table.c.wrapped))]
    assert {row[0][0] for row in stored} == {2}
    new_app().admin.add("The boat is at pier nine")
    assert {row[0][0] for row in engine.database.rows(select(records.c.sealed))} == {1, 2}
    assert len(first.admin.memories()) == 2
