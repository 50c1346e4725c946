"""Slots that only rules fill, for tests that need a claim of a known confidence."""

SLOTS = """
berth: {keys: [berth]}
cargo: {several: true}
"""
RULES = r"""
rules:
  - {name: berth, pattern: 'berth is (?P<value>\w+)', action: assert, target: berth, confidence: 0.95}
  - {name: left, pattern: 'vacated berth (?P<value>\w+)', action: end, target: berth, confidence: 0.95}
  - {name: perhaps, pattern: 'berth seems (?P<value>\w+)', action: assert, target: berth, confidence: 0.5}
  - {name: perhaps left, pattern: 'drifted from (?P<value>\w+)', action: end, target: berth, confidence: 0.5}
  - {name: cargo, pattern: 'hold has (?P<value>\w+)', action: assert, target: cargo, confidence: 0.95}
"""


def with_rules(web):
    web.call("PUT", "/v1/slots", {"document": SLOTS})
    web.call("PUT", "/v1/rules", {"document": RULES})
    return web


def said(content, day):
    return {"role": "user", "content": content, "timestamp": f"2026-01-{day:02}T12:00:00Z"}
