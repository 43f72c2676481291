"""The user's decisions: reviews, rulings, approvals and changes of sources."""
