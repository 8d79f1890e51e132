"""The neural method: chains within a document, then stories and events across documents."""
