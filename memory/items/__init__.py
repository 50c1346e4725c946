"""JSON values under a namespace and a key, which is what a LangGraph store holds."""
