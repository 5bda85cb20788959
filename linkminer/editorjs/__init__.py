"""Finding Editor.js documents in records, and rendering their blocks as HTML. No I/O."""
