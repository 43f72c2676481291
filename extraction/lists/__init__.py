"""Reading a list of people: the witness, the splitter and the decision."""
