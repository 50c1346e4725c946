from memory.policy.slots import default_slots

SLOTS = {name: slot.description for name, slot in default_slots().items() if slot.description}
