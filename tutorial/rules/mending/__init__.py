"""Repairs. A mender only proposes: the workbench replays each proposal and keeps those that work."""
