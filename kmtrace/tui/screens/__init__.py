"""Whole screens, and the dialogues over them."""
