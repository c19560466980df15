"""Drills for any rules and count system, in which every error is priced in money an hour."""
