"""Whether each slot earns its place."""

from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from sqlalchemy import func, select

from memory.access.caller import Caller
from memory.engine import Engine
from memory.freshness.schema import outcomes, slot_recalls
from memory.freshness.trials import trial_id, trials_of
from memory.freshness.usage import WINDOW_DAYS
from mnemoray.wire.freshness import Arm, SlotReport, SlotUse, Trial, TrialResult

BAR = 0.005
_Z = NormalDist().inv_cdf(0.975)


class Rates(NamedTuple):
    """Sums over an arm's users. The user is the unit, since one person's outcomes are not independent."""

    users: int = 0
    total: float = 0.0
    squares: float = 0.0

    def padded(self) -> tuple[float, float]:
        """The mean and its variance, with one success and one failure added, so that few users prove nothing."""
        users = self.users + 2
        mean = (self.total + 1) / users
        return mean, ((self.squares + 1) / users - mean**2) / users

    def arm(self) -> Arm:
        return Arm(users=self.users, rate=round(self.total / self.users, 5) if self.users else None)


def slot_report(engine: Engine, caller: Caller) -> SlotReport:
    caller.require("admin")
    query = select(slot_recalls.c.slot, func.sum(slot_recalls.c.recalls)).filter_by(tenant=caller.tenant)
    query = query.where(slot_recalls.c.day > engine.clock().toordinal() - WINDOW_DAYS).group_by(slot_recalls.c.slot)
    recalls = {slot: int(count) for slot, count in engine.database.rows(query)}
    results = {slot: _result(engine, caller.tenant, trial) for slot, trial in trials_of(engine, caller.tenant).items()}
    slots = sorted(engine.policies.of(caller.tenant).slots, key=lambda slot: -recalls.get(slot, 0))
    return SlotReport(bar=BAR, slots=[SlotUse(slot=s, recalls=recalls.get(s, 0), trial=results.get(s)) for s in slots])


def lift_interval(served: Rates, withheld: Rates) -> tuple[float, float]:
    """With one outcome a user, this is the Agresti-Caffo interval."""
    (high, high_variance), (low, low_variance) = served.padded(), withheld.padded()
    margin = _Z * sqrt(high_variance + low_variance)
    return round(max(-1, high - low - margin), 5), round(min(1, high - low + margin), 5)


def _result(engine: Engine, tenant: str, trial: Trial) -> TrialResult:
    each = select(outcomes.c.served, func.avg(outcomes.c.success).label("rate"))
    rates = each.filter_by(trial=trial_id(engine, tenant, trial)).group_by("served", outcomes.c.owner).subquery()
    sums = select(rates.c.served, func.count(), func.sum(rates.c.rate), func.sum(rates.c.rate * rates.c.rate))
    rows = engine.database.rows(sums.group_by(rates.c.served))
    arms = {served: Rates(users, float(total), float(squares)) for served, users, total, squares in rows}
    served, withheld = arms.get(True, Rates()), arms.get(False, Rates())
    interval = lift_interval(served, withheld) if len(arms) == 2 else None
    low, high = interval or (-1, 1)
    return TrialResult(
        **trial.model_dump(),
        served=served.arm(),
        withheld=withheld.arm(),
        lift=round(served.total / served.users - withheld.total / withheld.users, 5) if interval else None,
        interval=interval,
        verdict="keep" if low > BAR else "drop" if high < BAR else "undecided",
    )
