"""Checking a list with a model: the splitter, the decision table and grounding."""
