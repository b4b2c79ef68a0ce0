"""JSON Schema: whether a schema is valid, and whether the API can enforce it."""
