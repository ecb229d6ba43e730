"""The double-entry journal. It knows what it books only by opaque references."""
