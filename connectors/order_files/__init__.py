"""Read files of orders, in each format, into the orders that the API takes."""
