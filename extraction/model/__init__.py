"""Asking a model: the question, the call, the answer and the ledger."""
