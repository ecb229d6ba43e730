"""A simulator of the parts of Shopify's Admin API that the connector uses."""

from sandbox.shopify.controls import ShopifySandbox

__all__ = ["ShopifySandbox"]
