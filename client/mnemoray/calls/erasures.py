"""Erasing a person, and the proof of it."""

from mnemoray.endpoint import endpoint, listing, segment
from mnemoray.transport import Call, Pages
from mnemoray.wire.erasures import Erasure, Erasures, Phase
from mnemoray.wire.evidence import Signed


class ErasureCalls:
    @endpoint
    def erase(self, user_id: str, *, reference: str | None = None) -> Call[Erasure]:
        """Nothing of the user is readable once this returns, and it cannot be undone. `reference` is kept."""
        return Call("POST", "/v1/erasures", Erasure.model_validate_json, {"user_id": user_id, "reference": reference})

    @endpoint
    def get_erasure(self, id: str) -> Call[Erasure]:
        return Call("GET", f"/v1/erasures/{segment(id)}", Erasure.model_validate_json)

    @listing
    def erasures(
        self, user_id: str | None = None, *, phase: Phase | None = None, page_size: int = 50
    ) -> Pages[Erasure]:
        """Newest first."""
        params = {"user_id": user_id, "phase": phase, "limit": page_size}
        return Pages(
            Call("GET", "/v1/erasures", Erasures.model_validate_json, params=params), lambda page: page.erasures
        )

    @endpoint
    def sign_off_erasure(self, id: str, reviewer: str, *, note: str | None = None) -> Call[Erasure]:
        """Needs the `review` scope."""
        body = {"reviewer": reviewer, "note": note}
        return Call("POST", f"/v1/erasures/{segment(id)}/sign-off", Erasure.model_validate_json, body)

    @endpoint
    def erasure_receipt(self, id: str) -> Call[Signed]:
        return Call("GET", f"/v1/erasures/{segment(id)}/receipt", Signed.model_validate_json)

    @endpoint
    def erasure_receipt_pdf(self, id: str) -> Call[bytes]:
        return Call("GET", f"/v1/erasures/{segment(id)}/receipt.pdf", bytes)
