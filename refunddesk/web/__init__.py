"""Every way in over HTTP. A view translates, makes one call, and translates back."""
