"""SWI-Prolog as a second opinion."""
