"""Passages of a paper: its words, what it numbers, and how a passage is found again."""
