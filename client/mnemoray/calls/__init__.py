"""The calls of the client, a mixin for each resource."""
