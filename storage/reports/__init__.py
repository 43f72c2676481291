"""What a run found: its audit, its summary and its changes."""
