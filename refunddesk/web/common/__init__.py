"""Holds what pages share: access, the frame, forms, paging, uploads and wording."""
