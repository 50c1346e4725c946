from tests.seeded import one_thread, seeded_epochs  # noqa: F401
