"""The fault benchmark's check must be able to find a loss and a double."""

from dataclasses import replace

from benchmarks.faults.ledger import MIX, Write, check
from mnemoray import Mnemoray


def test_the_ledger_finds_what_was_lost_doubled_or_left_unfinished(service):
    with Mnemoray(service.url, service.new_tenant_key()) as client:
        sent = {kind: Write(number, kind, "ana") for number, kind in enumerate(MIX)}
        for write in sent.values():
            write.send(client)
        assert check(client, sent.values()) == {"unfinished": [sent["operation"]]}  # it has no endpoint to allow it

        client.remember("ana", sent["remember"].mark)
        never_sent = [Write(number, kind, "ana") for number, kind in enumerate(MIX, 101)]
        refused = replace(never_sent[0], number=200, error="503 unavailable")
        faults = check(client, [*sent.values(), *never_sent, refused])
        assert (faults["lost"], faults["doubled"]) == (never_sent, [sent["remember"]])
