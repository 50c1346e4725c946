"""A package, so that the browser, whose event loop occupies the main thread, closes before other tests run."""
