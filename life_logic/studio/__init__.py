"""The studio: a page in the browser, and the local server whose engines it asks."""
