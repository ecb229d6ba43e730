"""Read Shopify's two order files: the admin's export, and the layout for migrations."""
