"""The types that cross the wire, shared by the client and the server."""
