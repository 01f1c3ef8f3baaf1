"""A reader for each syntax: pyDatalog's, and Prolog's."""
