"""Hold every GraphQL document that we send. Page sizes keep each under Shopify's 1,000 points."""

MAX_RECORDS = 250
"""Of an order's transactions, refunds or fulfilments, which Shopify does not page."""

_MONEY = "{ presentmentMoney { amount currencyCode } }"
_MORE = "pageInfo { hasNextPage endCursor }"
_TAXES = f"taxLines {{ ratePercentage priceSet {_MONEY} }}"
_TRANSACTION = f"""
    id kind status gateway manualPaymentGateway errorCode createdAt parentTransaction {{ id }}
    amountSet {_MONEY}"""
_PAID = f"""
    id name email updatedAt customer {{ id }} totalRefundedSet {_MONEY}
    test transactions(first: {MAX_RECORDS}) {{ {_TRANSACTION} authorizationCode }}
    refunds(first: {MAX_RECORDS}) {{ id note transactions(first: 10) {{ nodes {{ id }} }} }}
    disputes {{ id status initiatedAs }}"""
_DISPUTE = """
    id status type initiatedAt evidenceDueBy amount { amount currencyCode }
    reasonDetails { reason }"""
_LINE = f"""
    id name sku quantity refundableQuantity unfulfilledQuantity requiresShipping restockable
    product {{ tags }} originalUnitPriceSet {_MONEY}
    discountAllocations {{ allocatedAmountSet {_MONEY} }} {_TAXES}"""
_UNITS = f"nodes {{ quantity lineItem {{ id }} }} {_MORE}"
_ERRORS = "userErrors { field message }"

ACCOUNT = """query Account {
    shop { id plan { partnerDevelopment } }
    currentAppInstallation { accessScopes { handle } } }"""

ACCESS = """query Access {
    orders(first: 1, sortKey: PROCESSED_AT, reverse: true) {
        nodes { id email customer { id } shippingAddress { name address1 phone } } } }"""

RETURN = """query Return($id: ID!) { node(id: $id) { ... on Return { order { id } } } }"""

ACCOUNTS = "query Accounts { shop { customerAccountsV2 { customerAccountsVersion } } }"

PAYMENT = f"""query Payment($id: ID!) {{
    node(id: $id) {{ ... on OrderTransaction {{ order {{ {_PAID} }} }} }} }}"""

DISPUTE = f"""query Dispute($id: ID!) {{
    dispute(id: $id) {{ {_DISPUTE} order {{ {_PAID} }} }} }}"""

DISPUTES = f"""query Disputes($query: String!, $after: String) {{
    disputes(first: 25, after: $after, query: $query, reverse: true) {{
        nodes {{ {_DISPUTE} order {{ {_PAID} }} }} {_MORE} }} }}"""

RECENT = f"""query Recent($query: String!, $after: String) {{
    orders(first: 25, after: $after, query: $query, sortKey: UPDATED_AT, reverse: true) {{
        nodes {{ {_PAID} }} {_MORE} }} }}"""

SEARCH = """query Search($query: String!) {
    orders(first: 50, query: $query, sortKey: PROCESSED_AT, reverse: true) {
        nodes { id name email updatedAt } } }"""

ORDER = f"""query Order($id: ID!) {{
    location {{ id }}
    order(id: $id) {{
        {_PAID}
        processedAt cancelledAt customerLocale presentmentCurrencyCode taxesIncluded tags
        returnStatus risk {{ recommendation }}
        shippingAddress {{
            name company address1 address2 city provinceCode zip countryCodeV2 phone }}
        metafield(namespace: "refunddesk", key: "payment") {{ value }}
        lineItems(first: 25) {{ nodes {{ {_LINE} }} {_MORE} }}
        shippingLines(first: 10) {{ nodes {{ discountedPriceSet {_MONEY} {_TAXES} }} {_MORE} }}
        refunded: refunds(first: {MAX_RECORDS}) {{
            id note refundLineItems(first: 125) {{ {_UNITS} }} }}
        fulfillments(first: {MAX_RECORDS}) {{
            status createdAt deliveredAt requiresShipping location {{ id }}
            fulfillmentLineItems(first: 125) {{ {_UNITS} }} }} }} }}"""

LINES = f"""query Lines($id: ID!, $after: String) {{
    order(id: $id) {{ lineItems(first: 75, after: $after) {{ nodes {{ {_LINE} }} {_MORE} }} }} }}"""

RETURNS = f"""query Returns($id: ID!, $after: String) {{
    order(id: $id) {{ returns(first: 3, after: $after) {{
        nodes {{
            status exchangeLineItems(first: 1) {{ nodes {{ id }} }}
            returnLineItems(first: 100) {{
                nodes {{
                    quantity
                    ... on ReturnLineItem {{ fulfillmentLineItem {{ lineItem {{ id }} }} }} }}
                {_MORE} }} }}
        {_MORE} }} }} }}"""

BOOKED = f"""query Booked($id: ID!) {{
    order(id: $id) {{ taxesIncluded refunds(first: {MAX_RECORDS}) {{
        note
        refundLineItems(first: 125) {{ nodes {{ subtotalSet {_MONEY} totalTaxSet {_MONEY} }} }}
        refundShippingLines(first: 10) {{
            nodes {{ subtotalSet: subtotalAmountSet {_MONEY} totalTaxSet: taxAmountSet {_MONEY} }}
        }} }} }} }}"""

SUGGESTION = f"""query Suggestion($id: ID!, $lines: [RefundLineItemInput!], $shipping: Boolean) {{
    order(id: $id) {{
        suggestedRefund(refundLineItems: $lines, refundShipping: $shipping) {{
            amountSet {_MONEY} }} }} }}"""

BALANCE = f"""query Balance($query: String!, $after: String) {{
    shopifyPaymentsAccount {{
        balanceTransactions(
            first: 100, after: $after, query: $query, sortKey: PROCESSED_AT, reverse: true
        ) {{
            nodes {{
                id type transactionDate sourceId sourceOrderTransactionId
                amount {{ amount currencyCode }} fee {{ amount currencyCode }} }}
            {_MORE} }} }} }}"""

SOURCES = f"""query Sources($ids: [ID!]!) {{
    nodes(ids: $ids) {{
        ... on OrderTransaction {{ id amountSet {_MONEY} }}
        ... on ShopifyPaymentsDispute {{ id disputed: amount {{ amount currencyCode }} }} }} }}"""

REFUND = f"""mutation Refund($input: RefundInput!, $key: String!) {{
    refundCreate(input: $input) @idempotent(key: $key) {{
        refund {{ id transactions(first: 10) {{ nodes {{ {_TRANSACTION} }} }} }} {_ERRORS} }} }}"""

VOID = """mutation Void($id: ID!) {
    transactionVoid(parentTransactionId: $id) {
        transaction { status } userErrors { field message code } } }"""

TAG = f"""mutation Tag($id: ID!, $tags: [String!]!) {{
    tagsAdd(id: $id, tags: $tags) {{ {_ERRORS} }} }}"""

SUBSCRIPTIONS = """query Subscriptions($uri: String!) {
    webhookSubscriptions(first: 100, uri: $uri) { nodes { topic } } }"""

SUBSCRIBE = f"""mutation Subscribe(
    $topic: WebhookSubscriptionTopic!, $subscription: WebhookSubscriptionInput!
) {{
    webhookSubscriptionCreate(topic: $topic, webhookSubscription: $subscription) {{
        {_ERRORS} }} }}"""
