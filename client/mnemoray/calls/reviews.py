"""The review queue. Every call needs the `review` scope."""

from __future__ import annotations

from mnemoray import wire
from mnemoray.endpoint import endpoint, listing, segment
from mnemoray.transport import Call, Pages


class ReviewCalls:
    @listing
    def reviews(self, user_id: str | None = None, *, page_size: int = 50) -> Pages[wire.reviews.Review]:
        """The facts that wait for a decision: one user's, or everyone's."""
        first = Call(
            "GET",
            "/v1/reviews",
            wire.reviews.Reviews.model_validate_json,
            params={"user_id": user_id, "limit": page_size},
        )
        return Pages(first, lambda page: page.reviews)

    @endpoint
    def decide(
        self,
        id: str,
        decision: wire.reviews.Decision,
        *,
        slot: str | None = None,
        value: str | None = None,
        subject: str | None = None,
    ) -> Call[wire.memories.Memories]:
        """Approves, corrects or rejects a fact. Only a correction takes `slot`, `value` or `subject`."""
        body = {"decision": decision, "slot": slot, "value": value, "subject": subject}
        return Call("POST", f"/v1/reviews/{segment(id)}", wire.memories.Memories.model_validate_json, body)
