import io
import json

import pytest
from cryptography.exceptions import InvalidSignature
from pypdf import PdfReader

from tests.memory.erasure.steps import check_signature, erase
from tests.memory.events.receiver import deliver, receiver


def test_the_regulator_gets_a_signed_receipt_that_does_not_name_the_person(app):
    with receiver(app.admin, types=["erasure.*"]) as regulator:
        app.admin.add("Plays the cello.", user="marker-7f3a")
        done = erase(app, "marker-7f3a", reference="DSR-17")
        deliver(app)
    (told,), receipt = regulator.events, app.admin.call("GET", f"/v1/erasures/{done['id']}/receipt")
    assert (told["type"], told["data"]) == ("erasure.completed", receipt) and "marker" not in json.dumps(told)
    check_signature(app.admin, receipt)
    receipt["statement"]["reference"] = "DSR-18"
    with pytest.raises(InvalidSignature):
        check_signature(app.admin, receipt)


def test_a_reviewer_signs_off_once_and_the_pdf_shows_it_in_chinese(app):
    path, reviewer = f"/v1/erasures/{erase(app)['id']}", app.admin.with_key(scopes=["review"])
    body = {"reviewer": "数据保护办公室", "note": "已核对 **all** <b>stores</b> {nb} 😀"}
    assert app.admin.with_key().post(f"{path}/sign-off", json=body).status_code == 403
    assert reviewer.call("POST", f"{path}/sign-off", body) == reviewer.call("POST", f"{path}/sign-off", body)
    assert reviewer.post(f"{path}/sign-off", json={"reviewer": "another office"}).status_code == 409
    pdf = PdfReader(io.BytesIO(reviewer.get(f"{path}/receipt.pdf").content))
    text = pdf.pages[0].extract_text().replace("\0", "")
    assert all(words in text for words in ("删除凭证", "数据保护办公室", "已核对 **all** <b>stores</b> {nb} [U+1F600]"))
    check_signature(reviewer, json.loads(pdf.attachments["receipt.json"][0]))
