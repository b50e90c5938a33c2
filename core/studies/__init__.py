"""Experiments that compare the ways to start a map."""
