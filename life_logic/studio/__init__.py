"""The studio: a page in the browser, and the local server that runs the engines for it."""
