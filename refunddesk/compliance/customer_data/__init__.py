"""Find, export and erase all that we hold on one customer."""
