"""Files of orders, each format read into the orders that the API takes."""
