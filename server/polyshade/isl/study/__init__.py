"""Finds the schedules of a text together with their dependences, wherever each is written."""
