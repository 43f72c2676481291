"""Reading a list of people. `stages.py` calls the stages in order."""
