"""What the spider does: each run's lists, then its profiles, until it is paused."""
