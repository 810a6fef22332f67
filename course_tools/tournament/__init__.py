"""A class's tournament: its entries, their aliases, and the page to show."""
