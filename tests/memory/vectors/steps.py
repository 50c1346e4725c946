from sqlalchemy import select

from memory.stores.schema import users

COLLECTION = "mnemoray_384"
NOTES = [
    "I play the cello in an amateur orchestra.",
    "My bicycle has a flat tyre again.",
    "We painted the kitchen yellow.",
    "The tomatoes on my balcony are ripe.",
    "I am learning to bake sourdough.",
    "My passport runs out next spring.",
    "I jog along the river before work.",
    "Our landlord raised the rent.",
    "I collect old railway maps.",
    "The dentist told me to floss more.",
    "I knit scarves for the winter market.",
    "My laptop battery lasts barely an hour.",
]


def held(raw, *fields):
    return raw.query(COLLECTION, filter='owner != ""', output_fields=list(fields or ["statement"]), limit=1000)


def held_ids(raw):
    return {row["statement"] for row in held(raw)}


def ids(memories):
    return {memory["id"] for memory in memories}


def only_user(app):
    ((epoch,),) = app.engine.database.rows(select(users.c.epoch))
    return app.engine.users.at_epoch(epoch)


def asked(api, query="Which musical instrument?", **fields):
    return api.call("POST", "/v1/recall", {"user_id": "ana", "query": query, "limit": 1, **fields})
