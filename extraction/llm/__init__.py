"""The client for a model, and the prompt."""
