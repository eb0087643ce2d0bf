"""Crews, agents and flows that are written as data alone, and that CrewAI's strict loaders read."""
