"""The review queue."""

from typing import Annotated

from fastapi import Query

from deployments.routing import new_router
from memory.access.caller import Caller
from memory.audit import reviews
from memory.engine import Engine
from mnemoray.wire.memories import Memories
from mnemoray.wire.reviews import Decide, ListReviews, Reviews

router = new_router("reviews")


@router.get("/reviews")
def list_reviews(engine: Engine, caller: Caller, query: Annotated[ListReviews, Query()]) -> Reviews:
    """The facts that wait for a reviewer, oldest first."""
    return reviews.list_reviews(engine, caller, query)


@router.post("/reviews/{review_id}")
def decide_review(engine: Engine, caller: Caller, review_id: str, body: Decide) -> Memories:
    """Approves, corrects or rejects a fact, and returns the memories that changed."""
    return reviews.decide(engine, caller, review_id, body)
