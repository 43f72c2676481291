"""Regression cases: snapshots of runs, and labelled pages."""
