"""The application around the refund: commands, pages, the worker, and a folder for each feature."""
