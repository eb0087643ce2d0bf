"""The ids of dialects' rules that were merged into another. Users' settings, comments and baselines may name them."""

REDIRECTS = {
    "holodeck/credential": "common/credential",
    "holodeck/template-balance": "common/template-balance",
}
