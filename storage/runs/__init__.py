"""What crawls store: runs, tasks, saved pages, the model's ledger and the event log."""
