"""The review queue. Every call needs the `review` scope."""

from mnemoray.endpoint import endpoint, listing, segment
from mnemoray.transport import Call, Pages
from mnemoray.wire.memories import Memories
from mnemoray.wire.reviews import Decision, Review, Reviews


class ReviewCalls:
    @listing
    def reviews(self, user_id: str | None = None, *, page_size: int = 50) -> Pages[Review]:
        """The facts that wait for a decision: one user's, or everyone's."""
        first = Call("GET", "/v1/reviews", Reviews.model_validate_json, params={"user_id": user_id, "limit": page_size})
        return Pages(first, lambda page: page.reviews)

    @endpoint
    def decide(
        self,
        id: str,
        decision: Decision,
        *,
        slot: str | None = None,
        value: str | None = None,
        subject: str | None = None,
    ) -> Call[Memories]:
        """Approves, corrects or rejects a fact. Only a correction takes `slot`, `value` or `subject`."""
        body = {"decision": decision, "slot": slot, "value": value, "subject": subject}
        return Call("POST", f"/v1/reviews/{segment(id)}", Memories.model_validate_json, body)
