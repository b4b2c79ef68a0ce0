"""The prompt cache, replayed: what each request reads, writes and loses."""
