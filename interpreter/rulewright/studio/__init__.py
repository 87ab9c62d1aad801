"""The studio: a web application that runs the engine in a browser. docs/studio.md describes it."""
