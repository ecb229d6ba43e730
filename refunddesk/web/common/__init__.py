"""What pages share: the frame, forms, paging, uploads and wording."""
