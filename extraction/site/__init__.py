"""A page's place in its site: the lists that it leads to, and whose site it is."""
