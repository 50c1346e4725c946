from memory.stores.breaker import Breaker


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def breaker_after(outcomes, error_share=0.05):
    clock = Clock()
    breaker = Breaker(error_share, min_calls=10, window_s=30, cooldown_s=5, clock=clock)
    for ok in outcomes:
        breaker.record(ok)
    return breaker, clock


def test_it_opens_only_above_its_share_of_errors():
    breaker, _ = breaker_after([True] * 95 + [False] * 5)
    assert breaker.allows()
    breaker.record(False)
    assert not breaker.allows()


def test_a_few_calls_prove_nothing():
    assert breaker_after([False] * 9)[0].allows()


def test_old_errors_are_forgotten():
    breaker, clock = breaker_after([False] * 9)
    clock.now = 31
    breaker.record(False)
    assert breaker.allows()


def test_it_allows_one_trial_each_cooldown_and_closes_on_success():
    breaker, clock = breaker_after([False] * 10)
    for clock.now, ok in [(5, False), (10, True)]:
        assert [breaker.allows(), breaker.allows()] == [True, False]
        breaker.record(ok)
    assert not breaker.is_open


def test_a_late_success_from_before_it_opened_does_not_close_it():
    assert not breaker_after([False] * 10 + [True])[0].allows()
