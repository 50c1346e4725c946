"""A shop's support agent. Memory asks the shop's own system before it believes that a refund was cancelled.

With `mnemoray up` running on this machine, and an admin key of a tenant to try it on in MNEMORAY_API_KEY:

    python examples/support_agent.py
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from mnemoray import Mnemoray

REFUNDS = {"88231": "pending", "77410": "paid"}


class Shop(BaseHTTPRequestHandler):
    """The business endpoint. A real one would also verify the signature, and that the order is this user's."""

    def do_POST(self) -> None:
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if asked["action"] == "cancel" and REFUNDS.get(asked["reference"]) == "pending":
            verdict = {"allowed": True}
        else:
            verdict = {"allowed": False, "reason": "the refund has already been paid out"}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(verdict).encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


def converse(memory: Mnemoray, user: str) -> None:
    orders = [
        {"type": "order", "id": "88231", "aliases": ["kettle"], "state": {"status": "delivered"}},
        {"type": "order", "id": "77410", "aliases": ["headphones"], "state": {"status": "returned"}},
    ]
    memory.put_entities(user, orders)
    if order := memory.resolve(user, "my kettle").entity:
        print(f'"my kettle" is order {order.id}')

    for said in (
        "I moved to Porto last week.",
        "Cancel my refund for order 88231.",
        "Cancel my refund for order 77410.",
    ):
        print(f"> {said}")
        for kept in memory.remember(user, said, session_id="monday").memories:
            print(f"  {kept.kind}: {kept.slot} = {kept.value}" if kept.slot else f"  {kept.kind}: {kept.details}")

    print("\nIn the next conversation, the model is told:")
    print(memory.context(user, "What happened to my refunds?", session_id="tuesday").prompt)


def main() -> None:
    with Mnemoray() as memory, HTTPServer(("127.0.0.1", 0), Shop) as shop:
        if memory.get_business_endpoint().url:
            raise SystemExit("This tenant has a business endpoint already. Try the example on a new tenant.")
        threading.Thread(target=shop.serve_forever, daemon=True).start()
        memory.put_business_endpoint(f"http://127.0.0.1:{shop.server_port}/check")
        try:
            converse(memory, "example-ana")
        finally:
            memory.put_business_endpoint(None)
            shop.shutdown()


if __name__ == "__main__":
    main()
