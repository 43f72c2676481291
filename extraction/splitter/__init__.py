"""Reading a list with a model: the chunks, the recursion, grounding, and every decision."""
