"""Calls to an OpenAI-compatible endpoint, with their budget and cache."""
