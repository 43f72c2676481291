"""Who is a mentor: the table of posts, the evidence that a page gives, and the classifier that adds it up."""
