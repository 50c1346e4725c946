"""Erasing a person, and the proof of it."""

from __future__ import annotations

from mnemoray import wire
from mnemoray.endpoint import endpoint, listing, segment
from mnemoray.transport import Call, Pages


class ErasureCalls:
    @endpoint
    def erase(
        self, user_id: str, *, reference: str | None = None, shared_items: bool = False
    ) -> Call[wire.erasures.Erasure]:
        """Nothing of the user is readable once this returns, and it cannot be undone. `reference` is kept."""
        return Call(
            "POST",
            "/v1/erasures",
            wire.erasures.Erasure.model_validate_json,
            {"user_id": user_id, "reference": reference, "shared_items": shared_items},
        )

    @endpoint
    def get_erasure(self, id: str) -> Call[wire.erasures.Erasure]:
        return Call("GET", f"/v1/erasures/{segment(id)}", wire.erasures.Erasure.model_validate_json)

    @listing
    def erasures(
        self, user_id: str | None = None, *, phase: wire.erasures.Phase | None = None, page_size: int = 50
    ) -> Pages[wire.erasures.Erasure]:
        """Newest first."""
        params = {"user_id": user_id, "phase": phase, "limit": page_size}
        return Pages(
            Call("GET", "/v1/erasures", wire.erasures.Erasures.model_validate_json, params=params),
            lambda page: page.erasures,
        )

    @endpoint
    def sign_off_erasure(self, id: str, reviewer: str, *, note: str | None = None) -> Call[wire.erasures.Erasure]:
        """Needs the `review` scope."""
        body = {"reviewer": reviewer, "note": note}
        return Call("POST", f"/v1/erasures/{segment(id)}/sign-off", wire.erasures.Erasure.model_validate_json, body)

    @endpoint
    def erasure_receipt(self, id: str) -> Call[wire.evidence.Signed]:
        return Call("GET", f"/v1/erasures/{segment(id)}/receipt", wire.evidence.Signed.model_validate_json)

    @endpoint
    def erasure_receipt_pdf(self, id: str) -> Call[bytes]:
        return Call("GET", f"/v1/erasures/{segment(id)}/receipt.pdf", bytes)
