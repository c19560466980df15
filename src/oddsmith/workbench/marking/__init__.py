"""Marking a class. The cards and the judge stay in this process, and each agent plays from a process of its own.

`agent_process`, `finding` and `unpacking` run in the agent's. They import no game, so that it starts quickly.
"""
