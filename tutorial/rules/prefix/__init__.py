"""The prefix check: each thinking block is compared with the record of the request that produced it."""
