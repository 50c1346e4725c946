"""Who is calling, and what they may reach."""

from dataclasses import dataclass

from memory.change import Cause
from memory.errors import ForbiddenError
from mnemoray.wire.keys import Scope
from mnemoray.wire.memories import Operator


@dataclass(frozen=True, slots=True)
class Caller:
    tenant: str
    key_id: str | None
    scopes: frozenset[str]
    domains: frozenset[str] | None = None
    user_ref: str | None = None
    withheld: frozenset[str] = frozenset()
    """The slots on trial that this request's user is not served."""

    def require(self, scope: Scope) -> None:
        if scope not in self.scopes:
            raise ForbiddenError(f"This call needs a key with the `{scope}` scope.")

    def require_every_domain(self, what: str) -> None:
        """For what spans the domains, or has none."""
        if self.domains is not None:
            raise ForbiddenError(f"{what} needs a key that is not confined to some domains.")

    def require_every_user(self, what: str) -> None:
        if self.user_ref:
            raise ForbiddenError(f"{what} needs a key that is not confined to one user.")

    def reaches(self, tenant: str, user_ref: str) -> bool:
        return tenant == self.tenant and self.user_ref in (None, user_ref)

    def sees(self, domain: str) -> bool:
        return self.domains is None or domain in self.domains

    def cause(self, trigger: str, operator: Operator = "admin") -> Cause:
        return Cause(operator, trigger, self.key_id)


def keeper(tenant: str, domains: frozenset[str] | None = None) -> Caller:
    """The caller that background work acts as."""
    return Caller(tenant, None, frozenset({"read", "write"}), domains)
