"""The two queues of events."""

from memory.events.delivery import Couriers
from memory.events.relay import relay
from memory.upkeep.schedule import Job

JOBS = [Job("outbox", relay), Job("event delivery", lambda engine: engine.part(Couriers).dispatch())]
