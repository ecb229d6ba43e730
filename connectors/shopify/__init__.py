"""Connect to Shopify, as the gateway of its own checkouts and the shop of all its orders."""

from connectors.shopify.connector import ShopifyConnector

__all__ = ["ShopifyConnector"]
