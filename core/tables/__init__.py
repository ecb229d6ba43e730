"""The one reader of users' files: text, then tables by header name, then numbers and times."""
