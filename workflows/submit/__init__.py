"""The only code that moves money: re-read, commit, call, commit."""
