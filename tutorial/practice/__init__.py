"""The endpoint that an SDK can call in place of the API."""
