"""Feedback, metrics, rate limits, and the inspection of one user."""

from __future__ import annotations

from mnemoray import wire
from mnemoray.endpoint import endpoint, nothing, segment
from mnemoray.transport import Call


class OperationCalls:
    @endpoint
    def give_feedback(self, *, user_id: str, session_id: str, relevance: int) -> Call[None]:
        """Rates the session's first reply from 1 to 5."""
        body = {"user_id": user_id, "session_id": session_id, "relevance": relevance}
        return Call("POST", "/v1/feedback", nothing, body)

    @endpoint
    def feedback_summary(self, days: int | None = None) -> Call[wire.operations.FeedbackSummary]:
        return Call("GET", "/v1/feedback", wire.operations.FeedbackSummary.model_validate_json, params={"days": days})

    @endpoint
    def inspect(
        self, *, user_id: str, session_id: str | None = None, limit: int | None = None
    ) -> Call[wire.operations.Inspection]:
        params = {"user_id": user_id, "session_id": session_id, "limit": limit}
        return Call("GET", "/v1/inspection", wire.operations.Inspection.model_validate_json, params=params)

    @endpoint
    def metrics(self) -> Call[str]:
        """In Prometheus's text format."""
        return Call("GET", "/metrics", bytes.decode)

    @endpoint
    def rate_limits(self) -> Call[wire.operations.RateLimits]:
        return Call("GET", "/v1/rate-limits", wire.operations.RateLimits.model_validate_json)

    @endpoint
    def set_rate_limit(self, tenant: str, requests_per_s: int) -> Call[wire.operations.RateLimits]:
        body = {"requests_per_s": requests_per_s}
        return Call("PUT", f"/v1/rate-limits/{segment(tenant)}", wire.operations.RateLimits.model_validate_json, body)

    @endpoint
    def reset_rate_limit(self, tenant: str) -> Call[wire.operations.RateLimits]:
        return Call("DELETE", f"/v1/rate-limits/{segment(tenant)}", wire.operations.RateLimits.model_validate_json)
