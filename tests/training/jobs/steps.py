"""Model-written samples, and the steps that the tests of training jobs share."""

from itertools import product

from models.settings import ModelSettings
from training.runner import run_next

OPENINGS = ["", "Hello, ", "Quick one: ", "Sorry, but ", "Hi there. "]
ASKED = {
    "lost_card": ["I can't find my card", "my card was stolen", "I left my card in a taxi", "my card has gone missing"],
    "balance": ["how much money is left", "show my balance", "what do I have in savings", "how much is in my account"],
    "hours": [
        "when does the branch open",
        "are you open on Sunday",
        "when do you close",
        "what are your opening hours",
    ],
}
INTENTS = [
    {"text": o + text, "intent": intent} for intent, texts in ASKED.items() for o, text in product(OPENINGS, texts)
]


def send(web, samples):
    return web.call("POST", "/v1/training/samples", {"samples": samples})


def submit(web, model="tagger", **settings):
    return web.call("POST", "/v1/training/jobs", {"model": model, "settings": settings})["id"]


def job(web, job_id):
    return web.call("GET", f"/v1/training/jobs/{job_id}")


def train(web, model="tagger", models=None, **settings):
    job_id = submit(web, model, **settings)
    assert run_next(web.app.state.engine, models or ModelSettings())
    return job(web, job_id)


def extract(web, text):
    return web.call("POST", "/v1/extract", {"texts": [text]})["results"][0]


def versions(web, model="tagger"):
    return web.call("GET", f"/v1/training/models/{model}")["versions"]


def serving(web, model="tagger"):
    return [version["version"] for version in versions(web, model) if version["serving"]]
