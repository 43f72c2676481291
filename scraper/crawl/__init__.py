"""What the spider does: each run's lists, then its profiles, under a brake."""
