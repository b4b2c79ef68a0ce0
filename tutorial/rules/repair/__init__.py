"""Repairs. A proposer only proposes: the repairer replays each proposal and keeps those that work."""
