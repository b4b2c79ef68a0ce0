"""Repairs. A mender only proposes: the workbench replays each proposal and keeps the best one that is safe."""
