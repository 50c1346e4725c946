"""Feedback, metrics, rate limits, and the inspection of one user."""

from mnemoray.endpoint import endpoint, nothing, segment
from mnemoray.transport import Call
from mnemoray.wire.operations import FeedbackSummary, Inspection, RateLimits


class OperationCalls:
    @endpoint
    def give_feedback(self, *, user_id: str, session_id: str, relevance: int) -> Call[None]:
        """Rates the session's first reply from 1 to 5."""
        body = {"user_id": user_id, "session_id": session_id, "relevance": relevance}
        return Call("POST", "/v1/feedback", nothing, body)

    @endpoint
    def feedback_summary(self, days: int | None = None) -> Call[FeedbackSummary]:
        return Call("GET", "/v1/feedback", FeedbackSummary.model_validate_json, params={"days": days})

    @endpoint
    def inspect(self, *, user_id: str, session_id: str | None = None, limit: int | None = None) -> Call[Inspection]:
        params = {"user_id": user_id, "session_id": session_id, "limit": limit}
        return Call("GET", "/v1/inspection", Inspection.model_validate_json, params=params)

    @endpoint
    def metrics(self) -> Call[str]:
        """In Prometheus's text format."""
        return Call("GET", "/metrics", bytes.decode)

    @endpoint
    def rate_limits(self) -> Call[RateLimits]:
        return Call("GET", "/v1/rate-limits", RateLimits.model_validate_json)

    @endpoint
    def set_rate_limit(self, tenant: str, requests_per_s: int) -> Call[RateLimits]:
        body = {"requests_per_s": requests_per_s}
        return Call("PUT", f"/v1/rate-limits/{segment(tenant)}", RateLimits.model_validate_json, body)

    @endpoint
    def reset_rate_limit(self, tenant: str) -> Call[RateLimits]:
        return Call("DELETE", f"/v1/rate-limits/{segment(tenant)}", RateLimits.model_validate_json)
