"""One model of a page: its lines, menus, tabs, tables, labels, pager and URLs."""
